package dev.benchline.core.graph;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.ImmutableSortedSet;
import com.google.common.collect.Maps;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;

/**
 * A program as ops in groups.
 *
 * @param groups have distinct names. Before fusion, each op is a group by itself
 * @param tensors what is known of the values; one may be left out
 * @param fetched the ids of the program's results
 */
public record Graph(
    List<Group> groups,
    Map<String, Tensor> tensors,
    Set<String> fetched,
    Copies copies,
    List<String> warnings) {
  /** How to tell that two groups compute the same op. */
  public enum Copies {
    SAME_ID,
    /** For compilers that give each copy a name of its own. */
    SAME_VALUE
  }

  /** An op that several groups compute, with the copy in each. */
  public record Recomputed(List<Op> copies, List<Group> groups) {
    public Op op() {
      return copies.get(0);
    }
  }

  public Graph {
    groups = List.copyOf(groups);
    tensors = ImmutableMap.copyOf(tensors);
    fetched = ImmutableSortedSet.copyOf(fetched);
    warnings = List.copyOf(warnings);
    Set<String> names = new HashSet<>();
    groups.forEach(
        group -> checkArgument(names.add(group.name()), "two groups are named %s", group.name()));
  }

  /** Each list of ops becomes a group, named {@code group_0} and so on. */
  public static Graph grouped(
      List<List<Op>> groups, Collection<Tensor> tensors, Set<String> fetched) {
    return new Graph(
        IntStream.range(0, groups.size())
            .mapToObj(i -> new Group("group_" + i, groups.get(i)))
            .toList(),
        Maps.uniqueIndex(Set.copyOf(tensors), Tensor::id),
        fetched,
        Copies.SAME_ID,
        List.of());
  }

  /** A graph in which nothing has been fused. */
  public static Graph unfused(List<Op> ops, Collection<Tensor> tensors, Set<String> fetched) {
    return grouped(ops.stream().map(List::of).toList(), tensors, fetched);
  }

  public Graph withGroups(List<Group> others) {
    return new Graph(others, tensors, fetched, copies, warnings);
  }

  public Tensor tensor(String id) {
    Tensor known = tensors.get(id);
    return known == null ? Tensor.named(id) : known;
  }

  /** Every copy counts. */
  public int opCount() {
    return groups.stream().mapToInt(Group::size).sum();
  }

  /** In the order of their first copies. */
  public List<Recomputed> recomputed() {
    Function<Op, Object> identity = copies == Copies.SAME_ID ? Op::id : new OpKeys(this)::of;
    Map<Object, Recomputed> all = new LinkedHashMap<>();
    for (Group group : groups) {
      Set<Object> seen = new HashSet<>();
      for (Op op : group.ops()) {
        if (seen.add(identity.apply(op))) {
          Recomputed found =
              all.computeIfAbsent(
                  identity.apply(op),
                  unused -> new Recomputed(new ArrayList<>(1), new ArrayList<>(1)));
          found.copies.add(op);
          found.groups.add(group);
        }
      }
    }
    return all.values().stream().filter(op -> op.groups.size() > 1).toList();
  }
}
