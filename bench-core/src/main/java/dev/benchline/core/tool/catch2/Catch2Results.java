package dev.benchline.core.tool.catch2;

import dev.benchline.core.BenchlineException;
import dev.benchline.core.importer.ImportedRun;
import dev.benchline.core.importer.Scale;
import dev.benchline.core.plugin.Format;
import dev.benchline.core.plugin.InputFile;
import dev.benchline.core.result.Outcome;
import dev.benchline.core.result.Run;
import dev.benchline.core.result.Series;
import java.util.List;
import java.util.regex.Pattern;

/**
 * Reads the XML report of Catch2, version 2 or 3. The test case, with its sections, is the dataset.
 */
public final class Catch2Results implements Format<List<Run>> {
  public static final String NAME = "catch2";
  private static final Pattern ROOT = Pattern.compile("<Catch(2TestRun)?[ >]");

  @Override
  public boolean recognises(InputFile file) {
    return ROOT.matcher(file.beginning(1 << 12)).find();
  }

  @Override
  public List<Run> read(InputFile file) {
    Catch2Report report = Catch2Report.read(file);
    if (!report.damage().isEmpty()) {
      throw new BenchlineException(
          file.path()
              + ": the report is cut short, or other output is mixed in; have Catch2 write it with --out FILE\n"
              + report.damage());
    }
    ImportedRun figures = new ImportedRun(file, NAME);
    report.cases().forEach(test -> add(test, figures));
    return figures.asOneRun();
  }

  /** A failed check spoils the timings of its test case. */
  private static void add(Catch2Report.TestCase test, ImportedRun figures) {
    if (!test.passed() && test.timings().isEmpty()) {
      figures.fail(
          ImportedRun.series("(test case)", test.name(), Series.TIME),
          Outcome.Cause.ERROR,
          test.complaint());
    }
    for (Catch2Report.Timing timing : test.timings()) {
      // Version 2 passes a test case whose benchmark threw.
      if (test.passed() && timing.statistics().containsKey("mean")) {
        figures.summary(timing.series(), Scale.NANOSECONDS, timing.statistics());
      } else {
        figures.fail(timing.series(), Outcome.Cause.ERROR, test.complaint());
      }
    }
  }
}
