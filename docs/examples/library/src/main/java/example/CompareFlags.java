package example;

import dev.benchline.compare.ab.AbComparer;
import dev.benchline.compare.ab.AbOptions;
import dev.benchline.compare.ab.AbResult;
import dev.benchline.core.Progress;
import dev.benchline.core.store.Store;
import dev.benchline.report.markdown.MarkdownReporter;
import dev.benchline.report.view.AbView;
import dev.benchline.runner.backend.Variant;
import dev.benchline.runner.measure.Pairing;
import dev.benchline.runner.measure.Runner;
import dev.benchline.runner.measure.Suite;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.NullMarked;

/** Measures the benchmarks that it is given at -O0 and at -O3, and prints the verdicts. */
@NullMarked
public final class CompareFlags {
  private CompareFlags() {}

  public static void main(String[] paths) throws IOException {
    Runner runner = new Runner(new Store(Path.of(".benchline")));
    Pairing sides =
        Pairing.of(
            Variant.PLAIN.withFlags(List.of("-O0")), Variant.PLAIN.withFlags(List.of("-O3")));
    AbComparer comparer = new AbComparer(new AbOptions(), Progress.SILENT);
    AbResult result = runner.pair(new Suite(List.of(paths)), sides, comparer::compare);
    new MarkdownReporter().write(AbView.of(result), System.out);
  }
}
