package dev.benchline.app;

import static com.google.common.collect.ImmutableSet.toImmutableSet;

import com.google.common.collect.Lists;
import dev.benchline.app.config.Project;
import dev.benchline.compare.ab.AbFile;
import dev.benchline.compare.ab.AbResult;
import dev.benchline.compare.history.History;
import dev.benchline.compare.history.Housekeeping;
import dev.benchline.compare.history.RunSummary;
import dev.benchline.compare.review.ReviewInputs;
import dev.benchline.core.BenchlineException;
import dev.benchline.core.capture.CompilerCapture;
import dev.benchline.core.git.Repository;
import dev.benchline.core.pass.PassLog;
import dev.benchline.core.pass.PassSeries;
import dev.benchline.core.plugin.InputFile;
import dev.benchline.core.result.Machine;
import dev.benchline.core.result.ResultInputs;
import dev.benchline.core.result.Revision;
import dev.benchline.core.result.Run;
import dev.benchline.core.result.Series;
import dev.benchline.core.result.Shards;
import dev.benchline.core.store.Records;
import dev.benchline.report.Report;
import dev.benchline.report.view.HistoryView;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Puts results files and pass timings into history. */
final class Recording {
  private final Services services;
  private final Project project;
  private final Attribution attribution;
  private final Map<String, String> commits = new HashMap<>();

  Recording(Services services, Attribution attribution) {
    this.services = services;
    this.project = services.project();
    this.attribution = attribution;
  }

  Report files(List<String> files) {
    Revision checkedOut = project.checkedOut();
    ResultInputs inputs = services.inputs();
    List<Path> paths =
        files.stream().flatMap(typed -> inputs.paths(typed).stream()).distinct().toList();
    Set<Path> pairedFiles =
        paths.stream()
            .filter(path -> new AbFile().recognises(new InputFile(path)))
            .collect(toImmutableSet());
    List<AbResult> paired = paired(pairedFiles, inputs);
    List<Run> read =
        paths.stream()
            .filter(path -> !pairedFiles.contains(path))
            .flatMap(path -> inputs.read(path).stream())
            .toList();
    List<Run> runs =
        OldFiles.placed(
                Shards.joined(read),
                attribution.revision() == null
                    ? project.repository().flatMap(Repository::headDate).orElse(Instant.MAX)
                    : Instant.MIN)
            .stream()
            .map(run -> attributed(run, checkedOut))
            .toList();
    History history = services.history();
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
    return HistoryView.ofRecorded(
        "Recorded in " + project.store().folder(),
        runs.stream()
            .map(
                run ->
                    run.toBuilder().started(project.store().loadHeader(run.id()).started()).build())
            .map(RunSummary::of)
            .distinct()
            .toList(),
        Lists.transform(paired, AbResult::id),
        warnings);
  }

  private List<AbResult> paired(Set<Path> files, ResultInputs inputs) {
    if (!files.isEmpty() && !attribution.equals(Attribution.AS_FOUND)) {
      throw new BenchlineException(
          files.iterator().next()
              + ": an ab result has its own two revisions; record it without --revision and --branch");
    }
    return Lists.transform(
        ReviewInputs.of(List.copyOf(files), inputs, project.store()).paired(),
        ReviewInputs.Named::content);
  }

  /** What another tool's file does not say is taken to be as it is here and now. */
  private Run attributed(Run run, Revision checkedOut) {
    boolean saysRevision = run.tool().equals(Run.OWN_TOOL) || !run.revision().id().isEmpty();
    String own = run.machine().name();
    String machine =
        services.settings.machine == null && !own.isEmpty() ? own : project.machineName();
    return project
        .redaction()
        .of(
            run.attributedTo(
                attribution.over(saysRevision ? inFull(run.revision()) : checkedOut, project),
                machine));
  }

  /** A file may give a commit by its start, or by a tag. */
  private Revision inFull(Revision named) {
    return named.isCommit() || named.id().isEmpty()
        ? named
        : new Revision(
            commits.computeIfAbsent(named.id(), project::revision),
            named.branch(),
            named.dirty(),
            named.suite());
  }

  Run passTimes(String logs, List<PassLog> read, @Nullable String benchmark) {
    Optional<CompilerCapture> capture = CompilerCapture.at(services.environment.locate(logs));
    String name =
        Optional.ofNullable(benchmark)
            .or(() -> capture.map(CompilerCapture::benchmark))
            .orElseThrow(
                () ->
                    new BenchlineException(
                        "a log does not say what was compiled; name it with --benchmark"));
    Series program =
        new Series(
            name,
            "",
            capture.map(CompilerCapture::backend).orElse(""),
            capture.map(CompilerCapture::variant).orElse(""),
            "");
    Run run =
        Run.startedAt(services.environment.clock().instant())
            .revision(attribution.over(project.checkedOut(), project))
            .machine(Machine.current().named(project.machineName()))
            .measurements(PassSeries.of(read, program, project.machineName()))
            .build();
    services.history().keepAll(List.of(run)).forEach(services.settings.warnings);
    return run;
  }
}
