package dev.benchline.core.result;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.google.common.base.CharMatcher;
import dev.benchline.core.MayBeAbsent;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/** The machine that a run was made on. An imported run may know only the name. */
public record Machine(
    String name, @MayBeAbsent String processor, int cores, @MayBeAbsent String os) {
  public static final Machine UNKNOWN = new Machine("", "", 0, "");

  /** This machine. It is named for its hardware, so that throw-away CI runners share a history. */
  public static Machine current() {
    String processor = processorName().orElse(System.getProperty("os.arch"));
    int cores = Runtime.getRuntime().availableProcessors();
    String os = System.getProperty("os.name") + " " + System.getProperty("os.version");
    return new Machine(slug(processor) + "-" + cores + "c", processor, cores, os);
  }

  public Machine named(String otherName) {
    return new Machine(otherName, processor, cores, os);
  }

  /** The default name for measurements on one of this machine's devices. */
  public String nameWith(String device) {
    return device.isEmpty() ? name : name + "-" + slug(device);
  }

  private static Optional<String> processorName() {
    try (Stream<String> lines = Files.lines(Path.of("/proc/cpuinfo"), ISO_8859_1)) {
      return lines
          .filter(line -> line.startsWith("model name"))
          .map(line -> line.substring(line.indexOf(':') + 1).strip())
          .findFirst();
    } catch (IOException notLinux) {
      return Optional.empty();
    }
  }

  private static String slug(String name) {
    String plain = name.toLowerCase(Locale.ROOT).replaceAll("\\((r|tm)\\)", "");
    return CharMatcher.is('-').trimFrom(plain.replaceAll("[^a-z0-9]+", "-"));
  }
}
