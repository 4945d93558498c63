package dev.benchline.runner.sampling;

import static java.util.Comparator.comparingInt;

import dev.benchline.runner.benchmark.Turns;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Optional;

/** Says which side is sampled next, and when there are enough samples. */
public interface TurnRule {
  /** Empty to stop. The lanes are in the sampler's random order. */
  Optional<Lane> next(List<Lane> lanes);

  /** The sides alternate and get equally many turns, unless one fails. */
  static TurnRule alternating(Turns plan) {
    return lanes -> {
      Lane next = Collections.min(lanes, comparingInt(Lane::turns));
      boolean isEnough =
          next.equals(lanes.get(0))
              && (next.turns() >= plan.count()
                  || lanes.stream()
                          .map(Lane::spent)
                          .reduce(Duration.ZERO, Duration::plus)
                          .compareTo(plan.enough())
                      >= 0);
      return isEnough || !lanes.stream().allMatch(Lane::isAlive)
          ? Optional.empty()
          : Optional.of(next);
    };
  }

  /** Each of the lanes that can goes on until it has had this many turns. */
  static TurnRule upTo(int turns) {
    return lanes ->
        lanes.stream().filter(lane -> lane.isAlive() && lane.turns() < turns).findFirst();
  }
}
