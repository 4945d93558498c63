package dev.benchline.core.plugin;

import dev.benchline.core.BenchlineException;
import dev.benchline.core.Internal;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Chooses among the formats of one kind of compiler output, and says how to get it where there is
 * none.
 *
 * @param what the kind, in the plural
 * @param advice the flags that make compilers write it
 */
@Internal
public record FormatChoice<T>(Map<String, Format<T>> formats, String what, String advice) {
  /** Reads a file or folder in the named format, or else in the first that recognises it. */
  public T read(Path path, @Nullable String name) {
    return find(path, name).orElseThrow(() -> nothingIn(path.toString()));
  }

  /** Empty if no format is named and none recognises it. */
  public Optional<T> find(Path path, @Nullable String name) {
    Optional<Format<T>> named =
        Optional.ofNullable(name).map(given -> Formats.named(formats, given, "format"));
    InputFile file = InputFile.readable(path);
    Optional<Format<T>> format =
        named.or(() -> Formats.recognising(formats, one -> one.recognises(file)));
    try {
      return format.map(one -> one.read(file));
    } catch (BenchlineException e) {
      throw new BenchlineException(
          what + " found but unreadable: " + e.getMessage() + "\n" + advice, e);
    }
  }

  public BenchlineException nothingIn(String place) {
    return new BenchlineException(place + ": no " + what + " found\n" + advice);
  }
}
