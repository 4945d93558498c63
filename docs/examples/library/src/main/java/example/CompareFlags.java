package example;

import dev.benchline.app.AbRequest;
import dev.benchline.app.Benchline;
import dev.benchline.compare.ab.AbResult;
import java.io.IOException;
import java.nio.file.Path;
import org.jspecify.annotations.NullMarked;

/** Measures the benchmarks that it is given at -O0 and at -O3, and prints the verdicts. */
@NullMarked
public final class CompareFlags {
  private CompareFlags() {}

  public static void main(String[] paths) throws IOException {
    Benchline benchline = Benchline.open(Path.of("."));
    AbResult result = benchline.ab(new AbRequest(paths).base("flags=-O0").head("flags=-O3"));
    benchline.reporter("markdown").write(benchline.report(result), System.out);
  }
}
