package dev.benchline.compare.profile;

import static java.util.Comparator.comparing;
import static java.util.function.Predicate.not;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Multimaps;
import com.google.common.collect.Sets;
import dev.benchline.core.profile.Operation;
import dev.benchline.core.profile.Times;
import dev.benchline.core.profile.View;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/** Groups the calls of profiles into rows, and matches the rows of two. */
public final class ProfileComparer {
  private static final String UNKNOWN = "N/A";

  private final Grouping grouping;
  private final boolean ignoreSuffixes;
  private final RowOrder order;

  /** Groups by type where there are types, keeps names exact, and orders by time gained. */
  public ProfileComparer() {
    this(Grouping.TYPE, false, RowOrder.TIME);
  }

  public ProfileComparer(Grouping grouping, boolean ignoreSuffixes, RowOrder order) {
    this.grouping = grouping;
    this.ignoreSuffixes = ignoreSuffixes;
    this.order = order;
  }

  public ProfileSummary summarise(View view, Slice slice) {
    Comparator<Map.Entry<RowKey, Times>> longestFirst =
        comparing((Map.Entry<RowKey, Times> row) -> row.getKey().communication())
            .thenComparingLong(row -> -row.getValue().total())
            .thenComparing(Map.Entry::getKey);
    Map<RowKey, Times> rows = slice.profile().times(view, slice.step(), keys(view, List.of(slice)));
    return new ProfileSummary(
        view, slice, ImmutableMap.copyOf(rows.entrySet().stream().sorted(longestFirst).toList()));
  }

  public ProfileComparison compare(View view, Slice base, Slice head) {
    Function<Operation, RowKey> keys = keys(view, List.of(base, head));
    Map<RowKey, Times> before = base.profile().times(view, base.step(), keys);
    Map<RowKey, Times> after = head.profile().times(view, head.step(), keys);
    if (before.isEmpty() || after.isEmpty()) {
      return new ProfileComparison(
          view,
          base,
          head,
          order,
          List.of(),
          Optional.of((after.isEmpty() ? head : base).lack(view)),
          false);
    }
    List<Row> rows =
        Sets.union(before.keySet(), after.keySet()).stream()
            .map(
                key ->
                    new Row(
                        key,
                        before.getOrDefault(key, Times.NONE),
                        after.getOrDefault(key, Times.NONE)))
            .sorted(
                comparing((Row row) -> row.key().communication()).thenComparing(order.comparator()))
            .toList();
    Optional<String> cut =
        Stream.of(head, base)
            .filter(side -> side.profile().isCutShort(view))
            .findFirst()
            .map(side -> side.fullName() + " is cut short");
    return new ProfileComparison(
        view, base, head, order, rows, cut, !ignoreSuffixes && isRenumbered(rows));
  }

  /** Says so if shapes were asked for, and a side has none. */
  Optional<String> caveat(View view, List<Slice> sides) {
    List<List<Operation>> operations =
        sides.stream().map(side -> side.profile().operations(view)).toList();
    return grouping == Grouping.SHAPE
            && operations.stream().noneMatch(List::isEmpty)
            && !allGive(operations, Operation::shape)
        ? Optional.of(
            "the "
                + view
                + " events were recorded without shapes, so they are not grouped by shape")
        : Optional.empty();
  }

  /** True if a key came or went while another of the same stem is on the other side. */
  private static boolean isRenumbered(List<Row> rows) {
    return Multimaps.index(rows, row -> row.key().withoutSuffix()).asMap().values().stream()
        .anyMatch(
            kin ->
                kin.stream().anyMatch(row -> row.isAdded() || row.isRemoved())
                    && !kin.stream().allMatch(Row::isAdded)
                    && !kin.stream().allMatch(Row::isRemoved));
  }

  /** A key uses only what both sides give, so that profiles of different levels still match. */
  private Function<Operation, RowKey> keys(View view, List<Slice> sides) {
    List<List<Operation>> operations =
        sides.stream().map(side -> side.profile().operations(view)).toList();
    boolean typed = grouping != Grouping.NAME && allGive(operations, Operation::type);
    boolean shaped = grouping == Grouping.SHAPE && allGive(operations, Operation::shape);
    boolean scoped =
        operations.stream()
            .anyMatch(
                side ->
                    side.stream()
                            .map(Operation::scope)
                            .filter(not(String::isEmpty))
                            .distinct()
                            .count()
                        > 1);
    return operation -> {
      String detail = shaped ? operation.shape() : typed ? operation.core() : "";
      RowKey key =
          new RowKey(
              scoped ? operation.scope() : "",
              typed && !operation.type().isEmpty() ? operation.type() : operation.name(),
              typed && detail.isEmpty() ? UNKNOWN : detail,
              operation.communication());
      return ignoreSuffixes ? key.withoutSuffix() : key;
    };
  }

  private static boolean allGive(List<List<Operation>> sides, Function<Operation, String> part) {
    return sides.stream()
        .allMatch(
            side ->
                side.stream()
                    .filter(not(Operation::communication))
                    .map(part)
                    .anyMatch(not(String::isEmpty)));
  }
}
