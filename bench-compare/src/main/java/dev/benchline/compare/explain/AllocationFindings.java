package dev.benchline.compare.explain;

import com.google.common.collect.Lists;
import dev.benchline.core.result.Magnitudes;
import dev.benchline.core.stack.Allocations;
import dev.benchline.core.stack.Frame;
import dev.benchline.core.stack.Stacks;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Where the extra time is in allocating, freeing or copying, names the places that do more of that.
 */
record AllocationFindings(TimeBreakdown time) {
  private static final Pattern ALLOCATES =
      Pattern.compile(
          "(int_)?(malloc|calloc|realloc|free|memalign)\\w*|posix_memalign|aligned_alloc|unlink_chunk|tcache_\\w+|operator (new|delete).*|__(rust|rdl)_\\w*alloc\\w*|m(un|re)?map|brk"
              + "|runtime\\.(mallocgc\\w*|gcBgMarkWorker|gcDrain|gcAssistAlloc|bgsweep|growslice|newobject|makeslice)");
  private static final Pattern COPIES =
      Pattern.compile("mem(cpy|move)\\w*|runtime\\.(memmove|typedslicecopy)");

  /** The project's own wrappers of the allocator say nothing of who wants the memory. */
  private static final Pattern WRAPPER =
      Pattern.compile("(?i)(.*[_:.]|x)?(m|c|re)?alloc(ate)?(_\\w+)?");

  private static final double NOTABLE_SHARE = 0.25;
  private static final double NOTABLE_RATIO = 1.2;

  /**
   * An interpreter's profile does not show its allocator. Fewer bytes for each extra nanosecond are
   * not where the time went.
   */
  private static final double NOTABLE_BYTES_PER_NANO = 0.5;

  private static final int MOST_SITES = 3;
  private static final double LONGEST_COUNTED_NANOS = 20e9;

  /** Tracing every line takes some thirty times as long. */
  private static final double LONGEST_TRACED_NANOS = 0.5e9;

  private record Figures(double count, double bytes) {
    String of(String noun) {
      double shown = new BigDecimal(count, new MathContext(3)).doubleValue();
      return count < 0.5
          ? "none"
          : String.format(
              Locale.ROOT,
              "%,.0f %s(%s)",
              shown,
              noun.isEmpty() ? "" : noun + " ",
              Magnitudes.bytes(Math.rint(bytes)));
    }
  }

  List<Finding> all() {
    boolean isInterpreted =
        time.head().nanos().frames().anyMatch(frame -> frame.file().endsWith(".py"));
    double allocating = shareIn(ALLOCATES);
    double copying = shareIn(COPIES);
    if ((!isInterpreted && allocating + copying < NOTABLE_SHARE)
        || time.head().nanos().total()
            > (isInterpreted ? LONGEST_TRACED_NANOS : LONGEST_COUNTED_NANOS)) {
      return List.of();
    }
    Optional<Allocations> head = time.head().probe().allocations(time.head().nanos().total());
    Optional<Allocations> base =
        head.flatMap(unused -> time.base().probe().allocations(time.base().nanos().total()));
    if (base.isEmpty()) {
      return List.of();
    }
    Allocations.Tally before = base.get().allocated();
    Allocations.Tally after = head.orElseThrow().allocated();
    if (isInterpreted) {
      boolean isNotable =
          after.bytes().total() - before.bytes().total()
              >= NOTABLE_BYTES_PER_NANO * time.extraNanos();
      return isNotable ? sites(before, after, "allocations", OptionalDouble.empty()) : List.of();
    }
    List<Finding> copies =
        copying < NOTABLE_SHARE / 2
            ? List.of()
            : sites(base.get().copied(), head.get().copied(), "copies", OptionalDouble.of(copying));
    // Growing a block copies it, which only its allocations show.
    double share = copies.isEmpty() ? allocating + copying : allocating;
    return Stream.concat(
            copies.stream(),
            share < NOTABLE_SHARE / 2
                ? Stream.empty()
                : sites(before, after, "allocations", OptionalDouble.of(share)).stream())
        .toList();
  }

  /** A stack counts once: a copy inside the allocator is the allocator's. */
  private double shareIn(Pattern functions) {
    Predicate<Frame> isOfMemory =
        frame ->
            !frame.isOwn()
                && Stream.of(ALLOCATES, COPIES)
                    .anyMatch(kind -> kind.matcher(frame.function()).matches());
    return time.extraBy(
                stack ->
                    stack.stream()
                        .filter(isOfMemory)
                        .limit(1)
                        .anyMatch(frame -> functions.matcher(frame.function()).matches()),
                stack -> "")
            .getOrDefault("", 0.0)
        / time.extraNanos();
  }

  private static Optional<Frame> site(List<Frame> stack) {
    List<Frame> own = Lists.reverse(stack).stream().filter(Frame::isOwn).toList();
    return own.stream()
        .filter(frame -> !WRAPPER.matcher(frame.function()).matches())
        .findFirst()
        .or(() -> own.stream().findFirst());
  }

  private static String siteName(List<Frame> stack) {
    return site(stack).map(frame -> FunctionNames.plain(frame.function())).orElse("");
  }

  private static Figures figures(Allocations.Tally tally, String function) {
    Predicate<List<Frame>> isThere = stack -> siteName(stack).equals(function);
    return new Figures(
        Math.max(0, tally.counts().sum(isThere)), Math.max(0, tally.bytes().sum(isThere)));
  }

  /** Only the first has the share, which was measured for all of them together. */
  private static List<Finding> sites(
      Allocations.Tally base, Allocations.Tally head, String noun, OptionalDouble share) {
    Map<String, Double> parts = new HashMap<>();
    for (Function<Allocations.Tally, Stacks> figure :
        List.<Function<Allocations.Tally, Stacks>>of(
            Allocations.Tally::counts, Allocations.Tally::bytes)) {
      Stacks before = figure.apply(base);
      Stacks after = figure.apply(head);
      if (after.total() >= Math.max(1, NOTABLE_RATIO * before.total())) {
        after
            .plus(before.times(-1))
            .by(AllocationFindings::siteName)
            .forEach((function, more) -> parts.merge(function, more / after.total(), Math::max));
      }
    }
    parts.remove("");
    double largest = parts.values().stream().reduce(0.0, Math::max);
    List<Finding> findings = new ArrayList<>();
    parts.entrySet().stream()
        .filter(
            part ->
                part.getValue() >= Math.max(0.1, NOTABLE_SHARE * largest)
                    && figures(head, part.getKey()).count >= 0.5)
        .sorted(
            Map.Entry.<String, Double>comparingByValue()
                .reversed()
                .thenComparing(Map.Entry.comparingByKey()))
        .limit(MOST_SITES)
        .map(Map.Entry::getKey)
        .forEach(
            function ->
                findings.add(
                    new Finding(
                            Finding.Rank.MECHANISM,
                            Evidence.Kind.ALLOCATION,
                            function,
                            function
                                + placeIn(head, function)
                                + " makes about "
                                + figures(head, function).of(noun)
                                + ", where it made "
                                + figures(base, function).of("")
                                + ".")
                        .withShare(findings.isEmpty() ? share : OptionalDouble.empty())));
    return findings;
  }

  private static String placeIn(Allocations.Tally tally, String function) {
    Map<Frame, Double> bytes =
        tally
            .bytes()
            .only(stack -> siteName(stack).equals(function))
            .by(stack -> site(stack).orElseThrow());
    double all = bytes.values().stream().mapToDouble(Double::doubleValue).sum();
    return bytes.entrySet().stream()
        .filter(line -> line.getKey().hasLine() && line.getValue() > all / 2)
        .map(
            line ->
                (line.getValue() < 0.85 * all ? ", mostly at " : ", at ")
                    + line.getKey().place()
                    + ",")
        .findAny()
        .orElse("");
  }
}
