package dev.benchline.runner.process;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.google.common.base.Splitter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * The processors that this process may use, which a scheduler or {@code taskset} may have narrowed.
 */
public final class Processors {
  private static final String FIELD = "Cpus_allowed_list:";

  private Processors() {}

  public static List<Long> allowed() {
    try (Stream<String> status = Files.lines(Path.of("/proc/self/status"), ISO_8859_1)) {
      return status
          .filter(line -> line.startsWith(FIELD))
          .findFirst()
          .map(line -> parse(line.substring(FIELD.length())))
          .orElse(List.of(0L));
    } catch (IOException notLinux) {
      return List.of(0L);
    }
  }

  /** Reads a list such as {@code 0-3,8}. */
  static List<Long> parse(String list) {
    return Splitter.on(',')
        .trimResults()
        .splitToStream(list)
        .map(range -> Splitter.on('-').splitToList(range))
        .flatMap(
            ends ->
                LongStream.rangeClosed(
                        Long.parseLong(ends.get(0)), Long.parseLong(ends.get(ends.size() - 1)))
                    .boxed())
        .toList();
  }
}
