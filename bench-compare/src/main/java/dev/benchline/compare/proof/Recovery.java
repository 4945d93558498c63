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

  static Recovery of(double share) {
    return share < LITTLE ? NONE : share < MOST ? SOME : ALL;
  }
}
