package dev.benchline.compare.verdict;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Comparator.comparing;
import static java.util.Comparator.comparingDouble;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import com.google.common.collect.Sets;
import dev.benchline.core.Internal;
import dev.benchline.core.result.Measurement;
import dev.benchline.core.result.Series;
import dev.benchline.core.result.Unit;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * How one series differs between two sides. At least one side has it.
 *
 * @param confirmed true for a paired verdict, and for a metric with no noise
 * @param rule the threshold that was applied, in words; empty if none was
 * @param caveats reasons for doubt, and what else a reader should know
 */
public record Comparison(
    @Nullable Measurement base,
    @Nullable Measurement head,
    Verdict verdict,
    boolean confirmed,
    Change change,
    String rule,
    List<String> caveats,
    @Internal Set<Fact> facts) {

  /** Results that differ, other failures, then by how much worse, then what only one side has. */
  public static final Comparator<Comparison> WORST_FIRST =
      comparing((Comparison row) -> !row.isResultDifference())
          .thenComparing(Comparison::rank)
          .thenComparing(comparingDouble(Comparison::worsening).reversed())
          .thenComparing(Comparison::series);

  @Internal
  public Comparison {
    checkArgument(base != null || head != null, "a comparison needs a side");
    caveats = List.copyOf(caveats);
    facts = Sets.immutableEnumSet(facts);
  }

  public Comparison(
      @Nullable Measurement base,
      @Nullable Measurement head,
      Verdict verdict,
      boolean confirmed,
      Change change,
      String rule,
      List<String> caveats) {
    this(base, head, verdict, confirmed, change, rule, caveats, Set.of());
  }

  /** One that was held to a threshold. */
  @Internal
  public Comparison(
      Measurement base,
      Measurement head,
      Verdict verdict,
      boolean confirmed,
      Change change,
      Thresholds.Choice threshold,
      List<String> caveats) {
    this(
        base,
        head,
        verdict,
        confirmed,
        change,
        threshold.rule(),
        caveats,
        threshold.isDefault() ? Set.of(Fact.DEFAULT_THRESHOLD) : Set.of());
  }

  @Internal
  public boolean has(Fact fact) {
    return facts.contains(fact);
  }

  /** Whether the sides' figures were held to a threshold. */
  @Internal
  public boolean isJudged() {
    return !rule.isEmpty();
  }

  /** True where separate runs show no change, which does not prove that there is none. */
  @Internal
  public boolean isSimilar() {
    return verdict == Verdict.INCONCLUSIVE && isJudged() && !confirmed && !has(Fact.SAME_CODE);
  }

  /** True where {@code ab} took no timings, since the sides are identical. */
  @Internal
  public boolean isUnmeasured() {
    return verdict == Verdict.UNCHANGED && change.equals(new Change(1, 1, 1));
  }

  /** Whether the benchmark's source or input is known to differ between the sides. */
  @Internal
  public boolean isEdited() {
    return base != null && head != null && Comparer.differ(base, head, Measurement.WORKLOAD);
  }

  /** As the new side names it, if it has it. */
  public Series series() {
    return either().series();
  }

  public Unit unit() {
    return either().unit();
  }

  public boolean isConfirmedRegression() {
    return verdict == Verdict.REGRESSED && confirmed;
  }

  /** True for a change, either way, that the machine may have caused. */
  public boolean isSuspected() {
    return !confirmed && (verdict == Verdict.REGRESSED || verdict == Verdict.IMPROVED);
  }

  /**
   * True for a main figure with noise that was judged from separate runs, which can confirm
   * nothing.
   */
  @Internal
  public boolean isUnconfirmable() {
    return !confirmed && isJudged() && series().isMain() && !has(Fact.CUT_SHORT);
  }

  /** True for the row that says that the sides gave different results. */
  public boolean isResultDifference() {
    return verdict == Verdict.FAILED && series().metric().equals(Series.RESULT);
  }

  public boolean headFailed() {
    return head != null && head.failure().isPresent();
  }

  /** The ratio, inverted where higher is better, so that above 1 is always worse. */
  public double worsening() {
    if (Double.isNaN(change.ratio())) {
      return verdict == Verdict.REGRESSED
          ? Double.POSITIVE_INFINITY
          : verdict == Verdict.IMPROVED ? 0 : 1;
    }
    return unit().lowerIsBetter() ? change.ratio() : 1 / change.ratio();
  }

  public Comparison withCaveats(List<String> more) {
    return new Comparison(
        base,
        head,
        verdict,
        confirmed,
        change,
        rule,
        ImmutableList.copyOf(Iterables.concat(caveats, more)),
        facts);
  }

  @Internal
  public Comparison with(Fact fact) {
    return new Comparison(
        base, head, verdict, confirmed, change, rule, caveats, Sets.union(facts, Set.of(fact)));
  }

  @Internal
  public Comparison withVerdict(Verdict other) {
    return new Comparison(base, head, other, confirmed, change, rule, caveats, facts);
  }

  private Measurement either() {
    return requireNonNull(head == null ? base : head);
  }

  private Verdict rank() {
    return verdict == Verdict.UNCHANGED ? Verdict.INCONCLUSIVE : verdict;
  }
}
