package dev.benchline.core.tool;

import com.google.common.collect.ImmutableMap;
import com.google.inject.AbstractModule;
import com.google.inject.TypeLiteral;
import dev.benchline.core.graph.Graph;
import dev.benchline.core.graph.GraphJson;
import dev.benchline.core.pass.IrDump;
import dev.benchline.core.pass.PassLog;
import dev.benchline.core.pass.StatisticsSummary;
import dev.benchline.core.plugin.Extensions;
import dev.benchline.core.plugin.Format;
import dev.benchline.core.profile.ProfileFormat;
import dev.benchline.core.result.Run;
import dev.benchline.core.result.RunFile;
import dev.benchline.core.tool.ascend.AscendOutput;
import dev.benchline.core.tool.asv.AsvResults;
import dev.benchline.core.tool.bencher.BencherResults;
import dev.benchline.core.tool.catch2.Catch2Results;
import dev.benchline.core.tool.chrome.ChromeTrace;
import dev.benchline.core.tool.cinn.CinnDump;
import dev.benchline.core.tool.cinn.CinnGraph;
import dev.benchline.core.tool.csv.PlainCsv;
import dev.benchline.core.tool.futhark.FutharkDump;
import dev.benchline.core.tool.futhark.FutharkGraph;
import dev.benchline.core.tool.futhark.FutharkResults;
import dev.benchline.core.tool.futhark.FutharkTimes;
import dev.benchline.core.tool.gcc.GccDump;
import dev.benchline.core.tool.gcc.GccTimes;
import dev.benchline.core.tool.githubaction.ActionHistory;
import dev.benchline.core.tool.githubaction.ActionResults;
import dev.benchline.core.tool.go.GoResults;
import dev.benchline.core.tool.googlebenchmark.GoogleBenchmarkCsv;
import dev.benchline.core.tool.googlebenchmark.GoogleBenchmarkResults;
import dev.benchline.core.tool.hyperfine.HyperfineCsv;
import dev.benchline.core.tool.hyperfine.HyperfineResults;
import dev.benchline.core.tool.iree.IreeGraph;
import dev.benchline.core.tool.iree.IreeResults;
import dev.benchline.core.tool.iree.IreeStatistics;
import dev.benchline.core.tool.jmh.JmhResults;
import dev.benchline.core.tool.llvm.ClangTimeTrace;
import dev.benchline.core.tool.llvm.LitResults;
import dev.benchline.core.tool.llvm.LlvmDump;
import dev.benchline.core.tool.llvm.LlvmTimes;
import dev.benchline.core.tool.meson.MesonResults;
import dev.benchline.core.tool.mlir.MlirDump;
import dev.benchline.core.tool.mlir.MlirTimes;
import dev.benchline.core.tool.nvidia.NcuPages;
import dev.benchline.core.tool.nvidia.NsightTables;
import dev.benchline.core.tool.nvidia.NvbenchResults;
import dev.benchline.core.tool.nvidia.NvccTimes;
import dev.benchline.core.tool.perf.FoldedStacks;
import dev.benchline.core.tool.perf.PerfScript;
import dev.benchline.core.tool.perf.PerfStat;
import dev.benchline.core.tool.pprof.PprofProfile;
import dev.benchline.core.tool.pyperf.PyperfResults;
import dev.benchline.core.tool.pytest.PytestResults;
import dev.benchline.core.tool.rocm.RocprofTables;
import dev.benchline.core.tool.rust.CargoBenchText;
import dev.benchline.core.tool.rust.CriterionResults;
import dev.benchline.core.tool.torch.InductorGraph;
import dev.benchline.core.tool.triton.TritonCsv;
import dev.benchline.core.tool.valgrind.CallgrindProfile;
import dev.benchline.core.tool.xla.HloGraph;
import dev.benchline.core.tool.xla.XlaDump;
import dev.benchline.core.tool.xla.XlaTimeTrace;
import dev.benchline.core.tool.xla.XlaTimes;
import java.util.List;
import java.util.Map;

/** Binds the formats of all the tools that Benchline knows. */
public final class BuiltInFormats extends AbstractModule {
  @Override
  protected void configure() {
    Extensions.bind(binder(), new TypeLiteral<Format<List<Run>>>() {}, results());
    Extensions.bind(binder(), TypeLiteral.get(ProfileFormat.class), profiles());
    Extensions.bind(binder(), new TypeLiteral<Format<PassLog>>() {}, passLogs());
    Extensions.bind(binder(), new TypeLiteral<Format<IrDump>>() {}, dumps());
    Extensions.bind(binder(), new TypeLiteral<Format<Graph>>() {}, graphs());
  }

  /**
   * In the order to try them: the formats whose keys are users' names come after those with fixed
   * keys.
   */
  private static ImmutableMap<String, Format<List<Run>>> results() {
    return ImmutableMap.<String, Format<List<Run>>>builder()
        .put(Run.OWN_TOOL, new RunFile())
        .put(GoogleBenchmarkResults.NAME, new GoogleBenchmarkResults())
        .put(PytestResults.NAME, new PytestResults())
        .put(IreeResults.NAME, new IreeResults())
        .put(IreeStatistics.NAME, new IreeStatistics())
        .put(HyperfineResults.NAME, new HyperfineResults())
        .put(NvbenchResults.NAME, new NvbenchResults())
        .put(PyperfResults.NAME, new PyperfResults())
        .put(AsvResults.NAME, new AsvResults())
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
        .put(Catch2Results.NAME, new Catch2Results())
        .put(MesonResults.NAME, new MesonResults())
        .put(CriterionResults.NAME, new CriterionResults())
        .put(CargoBenchText.NAME, new CargoBenchText())
        .put(PerfStat.NAME, new PerfStat())
        .put(TritonCsv.NAME, new TritonCsv())
        .buildOrThrow();
  }

  private static Map<String, ProfileFormat> profiles() {
    return ImmutableMap.of(
        "chrome",
        new ChromeTrace(),
        "ascend",
        new AscendOutput(),
        "ncu",
        new NcuPages(),
        "nsys",
        new NsightTables(),
        "rocprof",
        new RocprofTables(),
        "callgrind",
        new CallgrindProfile(),
        "pprof",
        new PprofProfile(),
        "perf",
        new PerfScript(),
        "folded",
        new FoldedStacks());
  }

  private static ImmutableMap<String, Format<PassLog>> passLogs() {
    return ImmutableMap.<String, Format<PassLog>>builder()
        .put("xla-trace", new XlaTimeTrace())
        .put("clang-trace", new ClangTimeTrace())
        .put("mlir", new MlirTimes())
        .put("llvm", new LlvmTimes())
        .put("gcc", new GccTimes())
        .put("nvcc", new NvccTimes())
        .put("futhark", new FutharkTimes())
        .put("xla", new XlaTimes())
        .put("compilation-stats", new StatisticsSummary())
        .buildOrThrow();
  }

  private static ImmutableMap<String, Format<IrDump>> dumps() {
    return ImmutableMap.of(
        "llvm",
        new LlvmDump(),
        "mlir",
        new MlirDump(),
        "xla",
        new XlaDump(),
        "gcc",
        new GccDump(),
        "futhark",
        new FutharkDump(),
        "cinn",
        new CinnDump());
  }

  private static ImmutableMap<String, Format<Graph>> graphs() {
    return ImmutableMap.of(
        "json",
        new GraphJson(),
        "xla",
        new HloGraph(),
        "inductor",
        new InductorGraph(),
        "cinn",
        new CinnGraph(),
        "futhark",
        new FutharkGraph(),
        "iree",
        new IreeGraph());
  }
}
