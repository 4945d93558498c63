package dev.benchline.runner.measure;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import dev.benchline.core.pair.Matchup;
import dev.benchline.core.pair.Pair;
import dev.benchline.core.pair.Sides;
import dev.benchline.core.privacy.Redaction;
import dev.benchline.core.result.Measurement;
import dev.benchline.core.result.Run;
import dev.benchline.core.result.Series;
import dev.benchline.runner.build.Workbench;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.random.RandomGenerator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Matches up the cases of two prepared stages. */
final class StagedSides implements Sides {
  private final Run base;
  private final Run head;
  private final Workbench bench;
  private final List<Matchup> matchups = new ArrayList<>();

  StagedSides(
      Stage baseStage,
      Stage headStage,
      boolean compileTime,
      Workbench bench,
      Instant started,
      RandomGenerator random) {
    this.bench = bench;
    this.base = withBuildFigures(baseStage, started);
    this.head = withBuildFigures(headStage, started);
    Map<List<String>, Corner> bases = corners(true, baseStage);
    Map<List<String>, Corner> heads = corners(false, headStage);
    Set<String> unreadable = addUnreadable(baseStage, headStage);
    Set<String> compiled = new HashSet<>();
    Captures captures = new Captures(bench);
    for (List<String> key : Sets.union(heads.keySet(), bases.keySet())) {
      Corner before = bases.get(key);
      Corner after = heads.get(key);
      String program = requireNonNull(after == null ? before : after).source().program().name();
      if (after != null || !unreadable.contains(program)) {
        matchups.add(new DatasetMatchup(before, after, bench, captures, random));
      }
      if (compileTime
          && before != null
          && after != null
          && isBuilt(before)
          && isBuilt(after)
          && compiled.add(program)) {
        matchups.add(new CompileMatchup(before, after, captures, random));
      }
    }
    Map<String, Executable> baseExecutables =
        Maps.uniqueIndex(baseStage.executables(), Executable::name);
    for (Executable executable : headStage.executables()) {
      Executable before = baseExecutables.get(executable.name());
      if (before != null) {
        matchups.addAll(new ProcessPairs(before, executable, random).matchups());
      } else {
        executable.sample().stream()
            .filter(one -> one.series().isMain())
            .forEach(added -> matchups.add(new Settled(null, added, executable.name())));
      }
    }
    for (Executable removed :
        Maps.filterKeys(
                baseExecutables,
                name -> headStage.executables().stream().noneMatch(one -> one.name().equals(name)))
            .values()) {
      removed.sample().stream()
          .filter(one -> one.series().isMain())
          .forEach(gone -> matchups.add(new Settled(gone, null, removed.name())));
    }
  }

  /**
   * Returns the programs that the new side cannot read, whose datasets are not to be listed as
   * removed.
   */
  private Set<String> addUnreadable(Stage baseStage, Stage headStage) {
    Map<String, Measurement> before =
        Maps.uniqueIndex(baseStage.unreadable(), failure -> failure.series().benchmark());
    for (Measurement failure : headStage.unreadable()) {
      String program = failure.series().benchmark();
      matchups.add(
          new Settled(
              before.get(program),
              failure,
              requireNonNull(headStage.plan().typedNames().get(program))));
    }
    return headStage.unreadable().stream()
        .map(failure -> failure.series().benchmark())
        .collect(toSet());
  }

  private static boolean isBuilt(Corner corner) {
    return corner.stage().buildFigures(corner.source()).stream()
        .anyMatch(figure -> figure.series().metric().equals(Series.COMPILE_TIME));
  }

  private static Map<List<String>, Corner> corners(boolean isBase, Stage stage) {
    return Maps.uniqueIndex(
        stage.plan().cases().stream().map(one -> new Corner(isBase, stage, one)).toList(),
        corner -> corner.source().datasetKey());
  }

  /** One compile, beside others, says too little of compile time to be compared. */
  private static Run withBuildFigures(Stage stage, Instant started) {
    return stage.withUntrackedInputs(
        stage
            .header(started)
            .measurements(
                Case.grouped(stage.plan().cases(), Case::programName).stream()
                    .flatMap(cases -> stage.buildFigures(cases.get(0)).stream())
                    .filter(figure -> figure.unit().isExact())
                    .toList())
            .build());
  }

  @Override
  public Run base() {
    return base;
  }

  @Override
  public Run head() {
    return head;
  }

  @Override
  public List<Matchup> matchups() {
    return matchups;
  }

  @Override
  public Redaction redaction() {
    return bench.redaction();
  }

  @Override
  public void abort() {
    bench.children().cancel();
  }

  /** What one side lacks or cannot read, and so has no pairs. */
  private record Settled(@Nullable Measurement base, @Nullable Measurement head, String typed)
      implements Matchup {
    @Override
    public Series series() {
      return requireNonNull(head == null ? base : head).series();
    }

    @Override
    public List<String> selection() {
      return List.of(typed);
    }

    @Override
    public Check check() {
      return new Check(
          Stream.ofNullable(base).toList(), Stream.ofNullable(head).toList(), false, List.of());
    }

    @Override
    public Pair nextPair() {
      throw new IllegalStateException("a side is missing");
    }
  }
}
