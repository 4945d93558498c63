package dev.benchline.core.profile;

import java.util.Locale;

/** The two sides of a profile. They run at the same time, so their times are never added. */
public enum View {
  /** Kernels, copies and memsets. */
  DEVICE,
  /** Operators, annotations and runtime calls. */
  HOST;

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
