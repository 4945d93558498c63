package dev.benchline.compare.profile;

/** Which calls share a row. Where a profile lacks types, the name stands in. */
public enum Grouping {
  NAME,
  /** By type and core. */
  TYPE,
  /** By type and shape. */
  SHAPE
}
