package dev.benchline.compare.profile;

import java.util.OptionalInt;

/**
 * The ranks and steps that a user asked for. What is given for one side also holds for the other.
 */
public record Selection(
    OptionalInt baseRank, OptionalInt rank, OptionalInt baseStep, OptionalInt step) {
  public static final Selection NONE =
      new Selection(
          OptionalInt.empty(), OptionalInt.empty(), OptionalInt.empty(), OptionalInt.empty());

  OptionalInt stepOfBase() {
    return baseStep.isPresent() ? baseStep : step;
  }

  OptionalInt stepOfHead() {
    return step.isPresent() ? step : baseStep;
  }
}
