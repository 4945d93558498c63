package dev.benchline.app;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.benchline.core.Internal;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Where {@link Benchline#bisect} searches. The budget is for each commit. */
public final class BisectRequest extends SuiteRequest<BisectRequest> {
  String bad = "HEAD";
  @Nullable Duration budget;
  boolean allowDifferentResults;
  boolean explain;
  boolean prove;
  @Nullable Duration proofBudget;
  @Nullable List<String> identity;
  final String good;

  /** {@code good} is a commit from before the regression. */
  public BisectRequest(String good, List<String> paths) {
    super(paths);
    this.good = good;
  }

  /** A later commit that has the regression. By default it is {@code HEAD}. */
  @CanIgnoreReturnValue
  public BisectRequest bad(String value) {
    bad = value;
    return this;
  }

  /** The most time to spend measuring. What is undecided by then is inconclusive. */
  @CanIgnoreReturnValue
  public BisectRequest budget(@Nullable Duration value) {
    budget = value;
    return this;
  }

  /** Says that the sides are meant to give different results. */
  @CanIgnoreReturnValue
  public BisectRequest allowDifferentResults(boolean value) {
    allowDifferentResults = value;
    return this;
  }

  /** Also says why each regression is one. */
  @CanIgnoreReturnValue
  public BisectRequest explain(boolean value) {
    explain = value;
    return this;
  }

  /**
   * Also finds the hunks, flags or pass behind each regression, by undoing them. It includes the
   * explanation.
   */
  @CanIgnoreReturnValue
  public BisectRequest prove(boolean value) {
    prove = value;
    return this;
  }

  /** The most time to spend proving each regression, with its builds; null for half an hour. */
  public BisectRequest proofBudget(@Nullable Duration value) {
    proofBudget = value;
    return this;
  }

  /** Words that tell this search from others, so that it takes up only its own saved trials. */
  @Internal
  @CanIgnoreReturnValue
  public BisectRequest identity(@Nullable List<String> value) {
    identity = value;
    return this;
  }
}
