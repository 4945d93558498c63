package dev.benchline.core.result;

/** The unit of a series, and its direction. */
public record Unit(String name, boolean lowerIsBetter) {
  public static final Unit NANOSECONDS = new Unit("ns", true);
  public static final Unit BYTES = new Unit("bytes", true);
  public static final Unit COUNT = new Unit("count", true);

  /** True for an amount in each second. */
  public boolean isRate() {
    return name.endsWith("/s");
  }

  /** True if measuring again gives the same figure, so that one sample settles a verdict. */
  public boolean isExact() {
    return name.equals(BYTES.name) || name.equals(COUNT.name);
  }
}
