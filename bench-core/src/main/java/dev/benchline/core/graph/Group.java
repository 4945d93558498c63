package dev.benchline.core.graph;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toCollection;

import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeSet;

/** Ops that run as one kernel. It has at least one, and an op that is listed twice is kept once. */
public record Group(String name, List<Op> ops) {
  public Group {
    checkArgument(!ops.isEmpty(), "the group %s has no ops", name);
    Set<String> ids = new HashSet<>();
    ops = ops.stream().filter(op -> ids.add(op.id())).toList();
  }

  public int size() {
    return ops.size();
  }

  public boolean isFused() {
    return ops.size() > 1;
  }

  public boolean hasReduction() {
    return ops.stream().anyMatch(Op::isReduction);
  }

  /** Its ops' types in order, as in {@code multiply ×2, reduce}. */
  public String contents() {
    return ops.stream()
        .collect(groupingBy(Op::type, LinkedHashMap::new, counting()))
        .entrySet()
        .stream()
        .map(type -> type.getKey() + (type.getValue() > 1 ? " ×" + type.getValue() : ""))
        .collect(joining(", "));
  }

  /** The values that it reads and does not compute, sorted. */
  public NavigableSet<String> feeds() {
    NavigableSet<String> feeds =
        ops.stream().flatMap(op -> op.inputs().stream()).collect(toCollection(TreeSet::new));
    ops.forEach(op -> op.outputs().forEach(feeds::remove));
    return feeds;
  }
}
