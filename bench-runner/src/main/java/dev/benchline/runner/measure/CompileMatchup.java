package dev.benchline.runner.measure;

import dev.benchline.core.pair.Matchup;
import dev.benchline.core.pair.Pair;
import dev.benchline.core.pair.Witness;
import dev.benchline.core.result.Measurement;
import dev.benchline.core.result.Samples;
import dev.benchline.core.result.Series;
import dev.benchline.runner.build.Build;
import java.util.List;
import java.util.Optional;
import java.util.random.RandomGenerator;

/** The CPU time that compiling one program takes. Both sides have built it before. */
record CompileMatchup(Corner base, Corner head, Captures captures, RandomGenerator random)
    implements Matchup {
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
  public Pair nextPair() throws SideFailed {
    boolean baseFirst = random.nextBoolean();
    Samples first = compile(baseFirst ? base : head);
    Samples second = compile(baseFirst ? head : base);
    return new Pair(baseFirst, false, baseFirst ? first : second, baseFirst ? second : first);
  }

  @Override
  public Optional<Witness.Both> witnesses() {
    return Optional.of(captures.witnesses(base, head));
  }

  private static Samples compile(Corner side) throws SideFailed {
    return side.blamed(
        () -> Samples.of(side.stage().builder(side.source()).timeCompile(side.source().program())));
  }

  private static Optional<String> key(Corner side) {
    return side.stage().build(side.source()).map(Build::key);
  }

  private static List<Measurement> figure(Corner side) {
    return side.stage().buildFigures(side.source()).stream()
        .filter(figure -> figure.series().metric().equals(Series.COMPILE_TIME))
        .toList();
  }
}
