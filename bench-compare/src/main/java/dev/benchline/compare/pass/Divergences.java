package dev.benchline.compare.pass;

import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import dev.benchline.core.BenchlineException;
import dev.benchline.core.Words;
import dev.benchline.core.pass.IrDump;
import dev.benchline.core.pass.IrText;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/**
 * Where two builds part.
 *
 * @param language the name of the IR that was compared
 * @param all the lasting ones first, then the transient, each in the order of their passes
 * @param functions how many were compared
 * @param differences what the dumps tell of how the compilers, their flags and their passes differ
 * @param passesOnlyInBase those that the new side never runs, in order
 * @param exact true if names and debug information counted
 */
public record Divergences(
    String language,
    List<Divergence> all,
    int functions,
    List<Difference> differences,
    List<String> passesOnlyInBase,
    boolean exact,
    List<String> warnings) {
  /** A fact about the two compiles. A side that lacks it has empty text. */
  public record Difference(String subject, String base, String head) {}

  /** Debug information and the names of values make no difference. */
  public static Divergences of(IrDump base, IrDump head) {
    return of(base, head, false);
  }

  public static Divergences of(IrDump base, IrDump head, boolean exact) {
    requireComparable(base, head);
    DivergenceFinder finder = new DivergenceFinder(base, head, exact);
    Set<String> names = Sets.union(base.functions().keySet(), head.functions().keySet());
    // A module is named after its Python function, which may have been renamed.
    boolean renamed =
        base.language().equals("HLO")
            && base.functions().size() == 1
            && head.functions().size() == 1;
    Stream<Divergence> found =
        renamed
            ? finder
                .find(
                    base.functions().keySet().iterator().next(),
                    head.functions().keySet().iterator().next())
                .stream()
            : names.stream().flatMap(name -> finder.find(name, name).stream());
    List<String> order =
        Stream.concat(base.passes().stream(), head.passes().stream()).distinct().toList();
    List<Divergence> all =
        found
            .sorted(
                Comparator.comparing((Divergence one) -> !one.lasting())
                    .thenComparing(one -> one.pass() == null ? -1 : order.indexOf(one.pass())))
            .toList();
    return new Divergences(
        base.language(),
        all,
        renamed ? 1 : names.size(),
        differences(base, head),
        DivergenceFinder.isCut(head, base) ? List.of() : List.copyOf(passesOnlyIn(base, head)),
        exact,
        Stream.concat(warnings(base, head), warnings(head, base)).distinct().toList());
  }

  private static void requireComparable(IrDump base, IrDump head) {
    String baseFlags = base.facts().getOrDefault(IrDump.DUMP_FLAGS, "");
    String headFlags = head.facts().getOrDefault(IrDump.DUMP_FLAGS, "");
    if (!base.language().equals(head.language())) {
      throw new BenchlineException(
          base.path()
              + " is "
              + base.language()
              + " and "
              + head.path()
              + " is "
              + head.language()
              + "; passes can be compared only within one compiler");
    } else if (!baseFlags.equals(headFlags)
        && base.ending() != IrDump.Ending.CUT
        && head.ending() != IrDump.Ending.CUT) {
      throw new BenchlineException(
          base.path()
              + " was dumped with "
              + baseFlags
              + " and "
              + head.path()
              + " with "
              + headFlags
              + "; use the same flags for both");
    }
  }

  private static Stream<String> warnings(IrDump dump, IrDump other) {
    boolean seemsCut = dump.ending() != IrDump.Ending.CUT && DivergenceFinder.isCut(dump, other);
    return Stream.concat(
        dump.warnings().stream(),
        seemsCut
            ? Stream.of(
                dump.path()
                    + " seems cut short: it stops where the other side goes on with "
                    + other.passes().get(dump.passes().size()))
            : Stream.empty());
  }

  private static List<Difference> differences(IrDump base, IrDump head) {
    List<Difference> differences = new ArrayList<>();
    for (String subject : new TreeSet<>(Sets.union(base.facts().keySet(), head.facts().keySet()))) {
      differences.add(
          new Difference(
              subject,
              base.facts().getOrDefault(subject, ""),
              head.facts().getOrDefault(subject, "")));
    }
    if (!DivergenceFinder.isCut(base, head) && !DivergenceFinder.isCut(head, base)) {
      differences.add(
          new Difference("passes on one side only", onlyIn(base, head), onlyIn(head, base)));
    }
    return differences.stream().filter(fact -> !fact.base.equals(fact.head)).toList();
  }

  private static Set<String> passesOnlyIn(IrDump dump, IrDump other) {
    return Sets.difference(ImmutableSet.copyOf(dump.passes()), Set.copyOf(other.passes()));
  }

  private static String onlyIn(IrDump dump, IrDump other) {
    return Words.some(passesOnlyIn(dump, other), 5, ", ");
  }

  public List<Divergence> lasting() {
    return all.stream().filter(Divergence::lasting).toList();
  }

  /** The diff at each of the first {@code limit} divergences. This reads the dumps again. */
  public Map<Divergence, TextDiff> diffs(int limit) {
    List<Divergence> first = all.stream().limit(limit).toList();
    Map<IrText, List<String>> lines =
        IrText.load(first.stream().flatMap(one -> Stream.of(one.base(), one.head())).toList());
    return Maps.toMap(first, one -> TextDiff.of(one.base(), one.head(), lines, exact));
  }
}
