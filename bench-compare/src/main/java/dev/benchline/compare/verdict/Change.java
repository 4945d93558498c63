package dev.benchline.compare.verdict;

/** New divided by base, with its interval. A figure that does not exist is NaN. */
public record Change(double ratio, double low, double high) {
  public static final Change UNKNOWN = of(Double.NaN);

  public static Change of(double ratio) {
    return new Change(ratio, Double.NaN, Double.NaN);
  }

  /** Has no ratio if only the base is zero. */
  public static Change between(double base, double head) {
    return of(base == head ? 1 : base == 0 ? Double.NaN : head / base);
  }

  public boolean hasInterval() {
    return !Double.isNaN(low);
  }
}
