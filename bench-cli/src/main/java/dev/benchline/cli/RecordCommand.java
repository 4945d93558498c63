package dev.benchline.cli;

import static com.google.common.collect.ImmutableSet.toImmutableSet;

import com.google.common.collect.Lists;
import dev.benchline.cli.config.Project;
import dev.benchline.compare.ab.AbFile;
import dev.benchline.compare.ab.AbResult;
import dev.benchline.compare.history.History;
import dev.benchline.compare.history.Housekeeping;
import dev.benchline.compare.history.RunSummary;
import dev.benchline.compare.review.ReviewInputs;
import dev.benchline.core.BenchlineException;
import dev.benchline.core.plugin.InputFile;
import dev.benchline.core.result.ResultInputs;
import dev.benchline.core.result.Revision;
import dev.benchline.core.result.Run;
import dev.benchline.core.result.Shards;
import dev.benchline.core.store.Records;
import dev.benchline.report.Report;
import dev.benchline.report.view.HistoryView;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import picocli.CommandLine;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@CommandLine.Command(
    name = "record",
    header = "Put run files, ab results, or another tool's results into history.",
    footer = {
      "",
      "Example:",
      "  benchline record futhark-bench.json --revision v1.2 --machine gpu-box"
    })
final class RecordCommand implements Action {
  @Parameters(
      arity = "1..*",
      paramLabel = "FILE",
      description =
          "Files, folders and wildcards. Shards are joined. If any cannot be read, none is stored.")
  List<String> files;

  @Mixin RevisionFlags revisionFlags;
  @Mixin InputFlags inputFlags;
  @Mixin ProjectFlags projectFlags;
  @Mixin ReportFlags reportFlags;

  private final Map<String, String> commits = new HashMap<>();

  @Override
  public int execute(Context context) {
    Project project = projectFlags.project();
    Consumer<Report> printer = reportFlags.printer(context);
    Revision checkedOut = project.checkedOut();
    ResultInputs inputs = inputFlags.inputs(context, project);
    List<Path> paths =
        files.stream().flatMap(typed -> inputs.paths(typed).stream()).distinct().toList();
    Set<Path> pairedFiles =
        paths.stream()
            .filter(path -> new AbFile().recognises(new InputFile(path)))
            .collect(toImmutableSet());
    List<AbResult> paired = paired(pairedFiles, inputs, project);
    List<Run> read =
        paths.stream()
            .filter(path -> !pairedFiles.contains(path))
            .flatMap(path -> inputs.read(path).stream())
            .toList();
    List<Run> runs =
        Shards.joined(read).stream().map(run -> attributed(run, project, checkedOut)).toList();
    History history = context.history(project.store());
    List<String> warnings = new ArrayList<>(history.keepAll(runs));
    new Housekeeping(history).forgetShards(read, runs);
    runs.stream()
        .flatMap(run -> run.warnings().stream())
        .distinct()
        .limit(20)
        .forEach(warnings::add);
    for (AbResult result : paired) {
      if (!project.store().holdsWhole(Records.comparison(result.id()))) {
        AbFile.keep(AbFile.redacted(result, project.redaction()), project.store());
      }
      warnings.addAll(result.comparisons().warnings());
    }
    printer.accept(
        HistoryView.ofRecorded(
            "Recorded in " + project.store().folder(),
            runs.stream()
                .map(
                    run ->
                        run.toBuilder()
                            .started(project.store().loadHeader(run.id()).started())
                            .build())
                .map(RunSummary::of)
                .distinct()
                .toList(),
            Lists.transform(paired, AbResult::id),
            warnings));
    return ExitCode.DONE;
  }

  private List<AbResult> paired(Set<Path> files, ResultInputs inputs, Project project) {
    if (!files.isEmpty() && (revisionFlags.revision != null || revisionFlags.branch != null)) {
      throw new BenchlineException(
          files.iterator().next()
              + ": an ab result has its own two revisions; record it without --revision and --branch");
    }
    return Lists.transform(
        ReviewInputs.of(List.copyOf(files), inputs, project.store()).paired(),
        ReviewInputs.Named::content);
  }

  /** What another tool's file does not say is taken to be as it is here and now. */
  private Run attributed(Run run, Project project, Revision checkedOut) {
    boolean saysRevision = run.tool().equals(Run.OWN_TOOL) || !run.revision().id().isEmpty();
    String own = run.machine().name();
    String machine = projectFlags.machine == null && !own.isEmpty() ? own : project.machineName();
    return project
        .redaction()
        .of(
            run.attributedTo(
                revisionFlags.over(
                    saysRevision ? inFull(run.revision(), project) : checkedOut, project),
                machine));
  }

  /** A file may give a commit by its start, or by a tag. */
  private Revision inFull(Revision named, Project project) {
    return named.isCommit() || named.id().isEmpty()
        ? named
        : new Revision(
            commits.computeIfAbsent(named.id(), project::revision),
            named.branch(),
            named.dirty(),
            named.suite());
  }
}
