package dev.benchline.compare.paired;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.groupingBy;

import com.google.common.base.Splitter;
import dev.benchline.core.Fixtures;
import dev.benchline.core.pair.Pair;
import dev.benchline.core.plugin.InputFile;
import dev.benchline.core.result.Samples;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Real process pairs of four kernels with planted extra work, recorded on a busy machine. */
public final class Recordings {
  static final Path FOLDER = Fixtures.CHECKOUT.resolve("bench-compare/src/test/fixtures/noise");

  private Recordings() {}

  public static List<List<String>> rows(String name) throws IOException {
    try (InputStream in = new InputFile(FOLDER.resolve(name)).open()) {
      return new String(in.readAllBytes(), UTF_8)
          .lines()
          .skip(1)
          .map(Splitter.on(',')::splitToList)
          .toList();
    }
  }

  /** ln(new / base) of each pair in time order, under a key such as "tiny,5". */
  static Map<String, List<Double>> logRatios() throws IOException {
    return rows("interleaved.csv.gz").stream()
        .collect(
            groupingBy(
                row -> row.get(0) + "," + row.get(1),
                TreeMap::new,
                Collectors.mapping(Recordings::logRatio, Collectors.toList())));
  }

  private static double logRatio(List<String> row) {
    double[] micros =
        Splitter.on(' ').splitToStream(row.get(6)).mapToDouble(Double::parseDouble).toArray();
    IntFunction<Samples> side =
        start ->
            Samples.of(
                IntStream.range(0, micros.length / 2)
                    .mapToDouble(i -> micros[2 * i + start] * 1000)
                    .toArray());
    int baseStart = row.get(5).equals("A") ? 0 : 1;
    return new Pair(baseStart == 0, true, side.apply(baseStart), side.apply(1 - baseStart))
        .logRatio();
  }
}
