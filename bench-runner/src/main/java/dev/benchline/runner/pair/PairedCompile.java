package dev.benchline.runner.pair;

import dev.benchline.core.pair.Pair;
import dev.benchline.core.pair.PairedBenchmark;
import dev.benchline.core.pair.PairedSample;
import dev.benchline.core.pair.SideInspector;
import dev.benchline.core.result.Measurement;
import dev.benchline.core.result.Samples;
import dev.benchline.core.result.Series;
import dev.benchline.runner.build.Build;
import java.util.List;
import java.util.Optional;
import java.util.random.RandomGenerator;

/** The CPU time that compiling one program takes. Both sides have built it before. */
record PairedCompile(DatasetSide base, DatasetSide head, Captures captures, RandomGenerator random)
    implements PairedBenchmark {
  @Override
  public Series series() {
    return head.source().programSeries(Series.COMPILE_TIME);
  }

  @Override
  public List<String> selection() {
    return List.of(head.source().program().typed());
  }

  @Override
  public Check check() {
    return new Check(figure(base), figure(head), key(base).equals(key(head)), List.of());
  }

  @Override
  public PairedSample nextSample() throws SideFailed {
    boolean baseFirst = random.nextBoolean();
    Samples first = compile(baseFirst ? base : head);
    Samples second = compile(baseFirst ? head : base);
    return PairedSample.of(
        new Pair(baseFirst, false, baseFirst ? first : second, baseFirst ? second : first));
  }

  @Override
  public Optional<SideInspector.Both> inspectors() {
    return Optional.of(captures.inspectors(base, head));
  }

  private static Samples compile(DatasetSide side) throws SideFailed {
    return side.blamed(
        () ->
            Samples.of(
                side.prepared().builder(side.source()).timeCompile(side.source().program())));
  }

  private static Optional<String> key(DatasetSide side) {
    return side.prepared().build(side.source()).map(Build::key);
  }

  private static List<Measurement> figure(DatasetSide side) {
    return side.prepared().buildFigures(side.source()).stream()
        .filter(figure -> figure.series().metric().equals(Series.COMPILE_TIME))
        .toList();
  }
}
