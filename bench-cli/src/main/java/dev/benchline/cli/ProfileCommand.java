package dev.benchline.cli;

import dev.benchline.app.Artifacts;
import dev.benchline.compare.explain.Explanation;
import dev.benchline.compare.profile.Grouping;
import dev.benchline.compare.profile.ProfileComparer;
import dev.benchline.compare.profile.ProfileStudy;
import dev.benchline.compare.profile.RowOrder;
import dev.benchline.compare.profile.Selection;
import dev.benchline.core.BenchlineException;
import dev.benchline.core.profile.Capture;
import dev.benchline.core.profile.RunProfiles;
import dev.benchline.core.profile.View;
import dev.benchline.report.Report;
import dev.benchline.report.profile.ProfileView;
import java.nio.file.Path;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@CommandLine.Command(
    name = "profile",
    header = "Say which kernel or API call took the time, in one profile or between two.",
    footer = {
      "",
      "Example:",
      "  benchline profile before.pt.trace.json.gz after.pt.trace.json.gz",
      "  benchline profile cluster/ --output stragglers.html",
      "  benchline profile base.ncu-rep new.ncu-rep",
      "  benchline profile main HEAD"
    })
final class ProfileCommand implements Action {
  @Parameters(
      index = "0",
      paramLabel = "BASE",
      description =
          "A profiler's file or folder, a folder of ranks, or a run made with -P: its file, revision or id.")
  String baseName;

  @Parameters(index = "1", arity = "0..1", paramLabel = "NEW", description = "The same.")
  @Nullable String headName;

  @Option(
      names = "--view",
      paramLabel = "device|host",
      description = "Only kernels, or only API calls. Default: both.")
  @Nullable View view;

  @Option(
      names = "--by",
      paramLabel = "name|type|shape",
      description =
          "Group by name, by type and core, or by type and shape. Default: type, where there are types.")
  Grouping grouping = Grouping.TYPE;

  @Option(
      names = "--ignore-suffix",
      description = "Take together the names that differ only in a numeric suffix.")
  boolean ignoreSuffix;

  @Option(
      names = "--sort",
      paramLabel = "time|mean",
      description =
          "Order by extra time, or by the ratio of the mean time of a call. Default: time.")
  RowOrder order = RowOrder.TIME;

  @Option(
      names = "--top",
      converter = FlagValues.Positive.class,
      paramLabel = "N",
      description = "The most rows of each table. Default: " + ProfileView.DEFAULT_TOP + ".")
  int top = ProfileView.DEFAULT_TOP;

  @Option(
      names = "--step",
      paramLabel = "N",
      description = "Only this step. Default: the whole capture.")
  @Nullable Integer step;

  @Option(
      names = "--base-step",
      paramLabel = "N",
      description = "The base's step, if it is another.")
  @Nullable Integer baseStep;

  @Option(
      names = "--rank",
      paramLabel = "N",
      description = "This rank of a cluster. Default: the one that stands out.")
  @Nullable Integer rank;

  @Option(
      names = "--base-rank",
      paramLabel = "N",
      description = "The base's rank, if it is another.")
  @Nullable Integer baseRank;

  @Option(
      names = "--benchmark",
      paramLabel = "NAME",
      description = "Only these benchmarks of a run, by name and dataset; * stands for any text.")
  String benchmark = "*";

  @Option(
      names = "--trace",
      paramLabel = "FILE",
      description = "Also write the profiles of one run as a Chrome trace, for Perfetto.")
  @Nullable Path trace;

  @Mixin FromFlag from = new FromFlag();

  @Mixin ProjectFlags projectFlags;
  @Mixin ReportFlags reportFlags;

  @Override
  public int execute(Context context) {
    if (trace != null && headName != null) {
      throw new BenchlineException("--trace exports one run; leave out " + headName);
    }
    Consumer<Report> printer = reportFlags.printer(context);
    Set<View> views = view == null ? EnumSet.allOf(View.class) : EnumSet.of(view);
    Artifacts artifacts = context.benchline().artifacts();
    if (trace != null) {
      RunProfiles run = artifacts.profilesOfRun(baseName);
      context.outputFiles().named(trace).write(run::writeTrace);
    }
    List<Capture> captures =
        artifacts.profiles(
            headName == null ? List.of(baseName) : List.of(baseName, headName), views, benchmark);
    ProfileStudy study =
        new ProfileStudy(
            new ProfileComparer(grouping, ignoreSuffix, order),
            views,
            new Selection(given(baseRank), given(rank), given(baseStep), given(step)));
    Report report =
        ProfileView.of(
            headName == null
                ? study.of(captures.get(0))
                : study.of(captures.get(0), captures.get(1)),
            top);
    Optional<Explanation> causes =
        headName == null ? Optional.empty() : artifacts.kernelCauses(baseName, headName);
    printer.accept(causes.map(found -> ProfileView.explained(report, found)).orElse(report));
    return ExitCode.DONE;
  }

  private static OptionalInt given(@Nullable Integer flag) {
    return flag == null ? OptionalInt.empty() : OptionalInt.of(flag);
  }
}
