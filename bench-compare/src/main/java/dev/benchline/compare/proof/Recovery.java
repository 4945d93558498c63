package dev.benchline.compare.proof;

/** How much of a regression a trial gives back. */
enum Recovery {
  NONE,
  SOME,
  ALL,
  /** It does not build, crashes or fails its check, which says nothing about time. */
  UNKNOWN;

  static final double LITTLE = 0.25;
  static final double MOST = 0.75;

  /**
   * Three quarters of a slowdown of fifty times would leave thirteen, so this much of its logarithm
   * must go too.
   */
  private static final double MOST_OF_THE_LOGARITHM = 0.6;

  /** {@code gained} and {@code lost} are logarithms of ratios. */
  static Recovery of(double share, double gained, double lost) {
    return of(share) == ALL && gained < MOST_OF_THE_LOGARITHM * lost ? SOME : of(share);
  }

  static Recovery of(double share) {
    return share < LITTLE ? NONE : share < MOST ? SOME : ALL;
  }
}
