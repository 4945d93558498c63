package dev.benchline.cli;

import com.google.common.collect.Lists;
import dev.benchline.cli.config.Project;
import dev.benchline.compare.ab.AbFile;
import dev.benchline.compare.history.RunFinder;
import dev.benchline.compare.review.ReviewInputs;
import dev.benchline.core.BenchlineException;
import dev.benchline.core.result.Repeats;
import dev.benchline.report.Report;
import dev.benchline.report.view.AbView;
import dev.benchline.report.view.RunView;
import java.util.List;
import java.util.function.Consumer;
import picocli.CommandLine;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@CommandLine.Command(
    name = "show",
    header = "Report one run, a saved ab result, or any results file.",
    footer = {"", "Example:", "  benchline show HEAD --output run.html"})
final class ShowCommand implements Action {
  @Parameters(
      arity = "1..*",
      paramLabel = "FILE|REV",
      description =
          "A results file, a recorded revision, or the id of a run or an ab result; or the files of several shards.")
  List<String> names;

  @Mixin InputFlags inputFlags;
  @Mixin ProjectFlags projectFlags;
  @Mixin ReportFlags reportFlags;

  @Override
  public int execute(Context context) {
    Project project = projectFlags.project();
    Consumer<Report> printer = reportFlags.printer(context, project);
    printer.accept(
        names.size() == 1 ? ofOne(names.get(0), context, project) : ofFiles(context, project));
    return ExitCode.DONE;
  }

  private Report ofOne(String name, Context context, Project project) {
    RunFinder finder = inputFlags.finder(context, project);
    if (AbFile.find(name, project.store()).isPresent() || finder.standsForFiles(name)) {
      return ofFiles(context, project);
    }
    return RunView.of(finder.find(name, project.machineName()).run());
  }

  private Report ofFiles(Context context, Project project) {
    ReviewInputs files =
        ReviewInputs.read(names, inputFlags.inputs(context, project), project.store());
    if (files.paired().isEmpty()) {
      return RunView.of(Repeats.joined(Lists.transform(files.runs(), ReviewInputs.Named::content)));
    } else if (files.paired().size() + files.runs().size() > 1) {
      throw new BenchlineException(
          "an ab result can be shown only with its other shards, which need the same revision, benchmarks, backends, number and --durations; \"benchline comment\" takes any mix");
    }
    return AbView.of(files.paired().get(0).content());
  }
}
