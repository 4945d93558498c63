package dev.benchline.compare.proof;

import static java.util.stream.Collectors.toSet;

import com.google.common.base.CharMatcher;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Iterables;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Lists;
import com.google.common.collect.Multimaps;
import com.google.common.collect.Sets;
import com.google.common.primitives.Ints;
import dev.benchline.compare.explain.SourceSyntax;
import dev.benchline.core.pair.Delta;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.ToIntFunction;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * Which hunks cannot be undone without which others. It is guessed from their names, and learnt
 * from the trials that fail.
 */
final class Dependencies {
  private static final int LEAST_MOVED_CHARACTERS = 12;
  private static final int NEARBY_LINES = 25;
  private static final Pattern NAMED_IN_AN_ERROR =
      Pattern.compile(
          "[‘'`\"](?:[\\w:./]*[:./])?(\\w+)(?:\\(\\))?[’'`\"]|(?:undefined:|not used:|in call to) (?:\\w+\\.)*(\\w+)|\\.(\\w+) undefined|(\\w+) redeclared|(\\w+)\\(\\) (?:takes|missing|got)");
  private static final Pattern PLACE = Pattern.compile("([\\w./-]+\\.\\w+)(?::|\", line )(\\d+)");

  /** With all of {@code undone} undone, so must {@code needed} be. */
  private record Rule(Set<Delta> undone, Delta needed) {}

  private final List<Hunk> hunks;
  private final Set<Rule> certain = new LinkedHashSet<>();
  private final Set<Rule> guessed = new LinkedHashSet<>();

  /** By file, the words of the lines that both sides have. */
  private final Map<String, Set<String>> kept = new HashMap<>();

  /**
   * {@code deltas} are those that a build may use, and {@code lines} gives a file of the new side.
   */
  Dependencies(List<Delta> deltas, Function<String, List<String>> lines) {
    List<Hunk> all = new ArrayList<>();
    Multimaps.index(
            deltas.stream().filter(delta -> delta.kind() == Delta.Kind.EDIT).iterator(),
            Delta::name)
        .asMap()
        .forEach(
            (file, edits) -> {
              List<String> text = lines.apply(file);
              List<Delta> inOrder =
                  edits.stream().sorted(Comparator.comparing(Delta::line)).toList();
              inOrder.forEach(edit -> all.add(Hunk.of(edit, text.size())));
              kept.put(
                  file,
                  SourceSyntax.words(
                      IntStream.range(0, text.size())
                          .filter(i -> edits.stream().noneMatch(edit -> edit.covers(file, i + 1)))
                          .mapToObj(text::get)
                          .toList()));
              tieBrackets(inOrder);
            });
    this.hunks = all;
    tieMoves();
    for (Hunk hunk : hunks) {
      tieUsers(hunk, true);
      tieUsers(hunk, false);
      for (String function : hunk.changedSignatures()) {
        hunks.stream()
            .filter(other -> other.mentions(function))
            .forEach(other -> tie(guessed, hunk.delta(), other.delta()));
      }
    }
  }

  private static void tie(Set<Rule> rules, Delta one, Delta other) {
    rules.add(new Rule(Set.of(one), other));
    rules.add(new Rule(Set.of(other), one));
  }

  /** A hunk that opens a block goes with the one that closes it. */
  private void tieBrackets(List<Delta> ofOneFile) {
    List<Delta> open = new ArrayList<>();
    int depth = 0;
    for (Delta edit : ofOneFile) {
      int change = SourceSyntax.depthOf(edit.after()) - SourceSyntax.depthOf(edit.before());
      depth += change;
      if (change != 0) {
        open.add(edit);
      }
      if (depth == 0) {
        open.forEach(other -> tie(certain, open.get(0), other));
        open.clear();
      }
    }
  }

  /**
   * With half of a move undone, the code would run twice or never, and be slow or quick for that
   * reason alone.
   */
  private void tieMoves() {
    Function<List<String>, String> text =
        lines -> CharMatcher.whitespace().removeFrom(String.join("", lines));
    ListMultimap<String, Delta> removed =
        Multimaps.index(
            hunks.stream().map(Hunk::delta).filter(edit -> edit.after().isEmpty()).iterator(),
            edit -> text.apply(edit.before()));
    hunks.stream()
        .map(Hunk::delta)
        .filter(
            edit ->
                edit.before().isEmpty()
                    && text.apply(edit.after()).length() >= LEAST_MOVED_CHARACTERS)
        .forEach(
            edit ->
                removed.get(text.apply(edit.after())).forEach(other -> tie(certain, edit, other)));
  }

  /** A name that only one side defines must be defined wherever a hunk of that side uses it. */
  private void tieUsers(Hunk definer, boolean newSide) {
    Set<String> names =
        Sets.difference(definer.on(newSide).defined(), definer.on(!newSide).defined());
    Set<String> parameters =
        definer.changedSignatures().isEmpty() ? Set.of() : definer.onlyOn(newSide);
    for (String name : Sets.union(names, parameters)) {
      boolean isLocal = definer.isLocal() || !names.contains(name);
      List<Hunk> inScope =
          hunks.stream()
              .filter(
                  other ->
                      !other.equals(definer) && (!isLocal || other.sharesAFunctionWith(definer)))
              .toList();
      Optional<Hunk> movedFrom =
          inScope.stream()
              .filter(
                  other ->
                      other.delta().name().equals(definer.delta().name())
                          && other.isLocal() == definer.isLocal()
                          && other.on(!newSide).defined().contains(name)
                          && !other.on(newSide).defined().contains(name))
              .findFirst();
      if (movedFrom.isPresent()) {
        tie(guessed, definer.delta(), movedFrom.get().delta());
        continue;
      }
      Set<Delta> users =
          inScope.stream()
              .filter(other -> other.onlyOn(newSide).contains(name))
              .filter(
                  other ->
                      isLocal
                          ? other.delta().line() > definer.delta().line()
                          : !kept.getOrDefault(other.delta().name(), Set.of()).contains(name))
              .filter(other -> !hasItsOwn(other, definer, name, newSide))
              .map(Hunk::delta)
              .collect(ImmutableSet.toImmutableSet());
      users.forEach(
          user ->
              guessed.add(
                  newSide
                      ? new Rule(Set.of(definer.delta()), user)
                      : new Rule(Set.of(user), definer.delta())));
      forbidUnused(definer, name, users, newSide);
    }
  }

  /** Two files may each define a name for themselves. */
  private boolean hasItsOwn(Hunk user, Hunk definer, String name, boolean newSide) {
    return !user.delta().name().equals(definer.delta().name())
        && hunks.stream()
            .anyMatch(
                other ->
                    other.delta().name().equals(user.delta().name())
                        && other.on(newSide).heads().containsKey(name));
  }

  /** Go compiles no import and no local variable that is not used. */
  private void forbidUnused(Hunk definer, String name, Set<Delta> users, boolean newSide) {
    Delta edit = definer.delta();
    Set<Delta> inFile =
        ImmutableSet.copyOf(Sets.filter(users, user -> user.name().equals(edit.name())));
    List<String> lines = newSide ? edit.after() : edit.before();
    boolean isImport = lines.stream().anyMatch(line -> line.endsWith(name + "\""));
    boolean usesItItself =
        lines.stream().filter(line -> SourceSyntax.words(List.of(line)).contains(name)).count() > 1;
    if (edit.name().endsWith(".go")
        && (isImport || definer.isLocal())
        && !usesItItself
        && !inFile.isEmpty()) {
      guessed.add(
          newSide ? new Rule(inFile, edit) : new Rule(Set.of(edit), inFile.iterator().next()));
    }
  }

  /** The deltas, and all that must be undone with them. */
  Set<Delta> closure(Set<Delta> deltas) {
    return closure(deltas, Iterables.concat(certain, guessed));
  }

  /** As {@link #closure}, without what was only guessed from names. */
  Set<Delta> certainClosure(Set<Delta> deltas) {
    return closure(deltas, certain);
  }

  private static Set<Delta> closure(Set<Delta> deltas, Iterable<Rule> rules) {
    Set<Delta> all = new LinkedHashSet<>(deltas);
    for (int size = -1; size < all.size(); ) {
      size = all.size();
      for (Rule rule : rules) {
        if (all.containsAll(rule.undone)) {
          all.add(rule.needed);
        }
      }
    }
    return all;
  }

  /**
   * Learns from what a compiler or an interpreter said of a trial. True if more must be undone with
   * these.
   */
  boolean learn(Set<Delta> undone, String errors) {
    List<String> lines =
        errors
            .lines()
            .filter(line -> !line.matches(".*\\b(warning|note|help):.*|.*: In \\w+ .*|g?make\\b.*"))
            .toList();
    List<Hunk> applied = hunks.stream().filter(hunk -> !undone.contains(hunk.delta())).toList();
    Set<String> names =
        lines.stream()
            .flatMap(line -> NAMED_IN_AN_ERROR.matcher(line).results().limit(1))
            .flatMap(
                found ->
                    IntStream.rangeClosed(1, found.groupCount())
                        .mapToObj(found::group)
                        .filter(Objects::nonNull))
            .collect(toSet());
    int known = certain.size();
    for (BiPredicate<Hunk, String> concerns :
        List.<BiPredicate<Hunk, String>>of(Hunk::changes, Hunk::mentions)) {
      for (String name : certain.size() > known ? Set.<String>of() : names) {
        Set<Delta> causes =
            hunks.stream()
                .filter(hunk -> undone.contains(hunk.delta()) && hunk.mentions(name))
                .map(Hunk::delta)
                .collect(toSet());
        List<Delta> concerned =
            applied.stream()
                .filter(hunk -> !causes.isEmpty() && concerns.test(hunk, name))
                .map(Hunk::delta)
                .toList();
        // Those in the same files are tried first, and a second failure brings the others.
        List<Delta> near =
            concerned.stream()
                .filter(edit -> causes.stream().anyMatch(cause -> cause.name().equals(edit.name())))
                .toList();
        (near.isEmpty() ? concerned : near).forEach(edit -> certain.add(new Rule(causes, edit)));
      }
    }
    if (certain.size() == known) {
      Lists.reverse(lines).stream()
          .flatMap(line -> PLACE.matcher(line).results())
          .limit(NEARBY_LINES)
          .flatMap(
              place ->
                  nearest(
                      applied,
                      undone,
                      place.group(1),
                      Objects.requireNonNullElse(Ints.tryParse(place.group(2)), 0))
                      .stream())
          .forEach(delta -> certain.add(new Rule(Set.copyOf(undone), delta)));
    }
    return certain.size() > known;
  }

  /** {@code line} is the trial's, where the hunks above it have their old lengths. */
  private static Optional<Delta> nearest(
      List<Hunk> applied, Set<Delta> undone, String file, int line) {
    Predicate<Delta> isInFile =
        edit ->
            ("/" + file).endsWith("/" + edit.name())
                || edit.name().endsWith("/" + file.replaceFirst("^\\./", ""));
    ToIntFunction<Delta> distance =
        edit -> {
          int first =
              edit.line()
                  + undone.stream()
                      .filter(
                          other -> other.name().equals(edit.name()) && other.line() < edit.line())
                      .mapToInt(other -> other.before().size() - other.after().size())
                      .sum();
          return Math.max(0, Math.max(first - line, line - first - edit.after().size()));
        };
    return applied.stream()
        .map(Hunk::delta)
        .filter(isInFile)
        .filter(edit -> distance.applyAsInt(edit) <= NEARBY_LINES)
        .min(Comparator.comparingInt(distance));
  }
}
