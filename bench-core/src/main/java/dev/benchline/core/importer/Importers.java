package dev.benchline.core.importer;

import com.google.common.collect.ImmutableMap;
import dev.benchline.core.Internal;
import dev.benchline.core.plugin.Format;
import dev.benchline.core.result.Run;
import dev.benchline.core.result.RunFile;
import java.util.List;

/** The built-in results formats. */
@Internal
public final class Importers {
  private Importers() {}

  /**
   * In the order to try them: the formats whose keys are users' names come after those with fixed
   * keys.
   */
  public static ImmutableMap<String, Format<List<Run>>> builtIn() {
    return ImmutableMap.<String, Format<List<Run>>>builder()
        .put(Run.OWN_TOOL, new RunFile())
        .put(GoogleBenchmarkResults.NAME, new GoogleBenchmarkResults())
        .put(PytestResults.NAME, new PytestResults())
        .put(IreeResults.NAME, new IreeResults())
        .put(IreeStatistics.NAME, new IreeStatistics())
        .put(HyperfineResults.NAME, new HyperfineResults())
        .put(LitResults.NAME, new LitResults())
        .put(JmhResults.NAME, new JmhResults())
        .put(ActionResults.NAME, new ActionResults())
        .put(ActionHistory.NAME, new ActionHistory())
        .put(FutharkResults.NAME, new FutharkResults())
        .put(BencherResults.NAME, new BencherResults())
        .put(GoogleBenchmarkCsv.NAME, new GoogleBenchmarkCsv())
        .put(HyperfineCsv.NAME, new HyperfineCsv())
        .put(PlainCsv.NAME, new PlainCsv())
        .put(GoResults.NAME, new GoResults())
        .buildOrThrow();
  }
}
