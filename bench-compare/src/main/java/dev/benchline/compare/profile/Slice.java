package dev.benchline.compare.profile;

import dev.benchline.core.BenchlineException;
import dev.benchline.core.profile.Capture;
import dev.benchline.core.profile.NumberRanges;
import dev.benchline.core.profile.Profile;
import dev.benchline.core.profile.View;
import java.util.OptionalInt;
import java.util.Set;

/**
 * The part of a profile that is one side.
 *
 * @param name what the user called the capture
 * @param step if empty, all of it
 */
public record Slice(String name, Profile profile, OptionalInt rank, OptionalInt step) {
  public static Slice whole(String name, Profile profile) {
    return new Slice(name, profile, profile.rank(), OptionalInt.empty());
  }

  /** One rank of a capture, or else an error that lists the ranks or steps that exist. */
  static Slice of(Capture capture, int rank, OptionalInt step) {
    Profile profile = capture.rank(rank).profile();
    Slice slice =
        new Slice(
            capture.name(),
            profile,
            rank == Capture.NO_RANK ? OptionalInt.empty() : OptionalInt.of(rank),
            step);
    if (step.isPresent() && !profile.steps().contains(step.getAsInt())) {
      throw unknownStep(
          new Slice(slice.name, profile, slice.rank, OptionalInt.empty()).fullName(),
          step.getAsInt(),
          profile.steps());
    }
    return slice;
  }

  static BenchlineException unknownStep(String name, int step, Set<Integer> steps) {
    return new BenchlineException(
        name
            + " has no step "
            + step
            + "; "
            + (steps.isEmpty()
                ? "it has no steps"
                : "its steps are " + NumberRanges.listed(steps)));
  }

  public int stepCount() {
    return step.isPresent() ? 1 : profile.steps().size();
  }

  /** As in "rank 2 step 13"; empty if there is neither. */
  public String place() {
    return ((rank.isPresent() ? "rank " + rank.getAsInt() : "")
            + (step.isPresent() ? " step " + step.getAsInt() : ""))
        .strip();
  }

  public String fullName() {
    return (name + " " + place()).strip();
  }

  /** The shortest name that tells this side from the other. */
  public String nameBeside(Slice other) {
    return place().isEmpty() || other.place().isEmpty() || place().equals(other.place())
        ? fullName()
        : place();
  }

  String lack(View view) {
    return fullName() + " has no " + view + " events";
  }
}
