package dev.benchline.compare.proof;

import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import com.google.common.collect.Streams;
import dev.benchline.compare.explain.SourceSyntax;
import dev.benchline.core.pair.Delta;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * An edit, with the names that it uses and defines on each side.
 *
 * @param function the one in which it lies, or whose head it changes; empty if none
 */
record Hunk(Delta delta, String function, boolean isLocal, Version before, Version after) {
  /** {@code heads} are the lines that start its functions, by their names. */
  record Version(Set<String> words, Set<String> defined, Map<String, String> heads) {
    static Version of(Delta delta, List<String> lines, boolean isWholeFile) {
      Map<String, String> heads = new HashMap<>();
      lines.forEach(
          line ->
              SourceSyntax.functionAt(line)
                  .ifPresent(name -> heads.put(name, line.replaceAll("\\{.*|\\s", ""))));
      Set<String> defined = new HashSet<>(SourceSyntax.definedIn(outsideFunctions(lines)));
      if (isWholeFile && !lines.isEmpty()) {
        defined.add(com.google.common.io.Files.getNameWithoutExtension(delta.name()));
      }
      return new Version(SourceSyntax.words(lines), defined, heads);
    }

    /**
     * What the body of a function defines is of no use to another hunk, unless that goes on with
     * the body.
     */
    private static List<String> outsideFunctions(List<String> lines) {
      List<String> outside = new ArrayList<>();
      List<String> body = new ArrayList<>();
      int headIndent = Integer.MAX_VALUE;
      for (String line : lines.stream().filter(one -> !one.isBlank()).toList()) {
        if (SourceSyntax.indent(line) > headIndent || line.strip().matches("[{)].*")) {
          body.add(line);
        } else {
          body.clear();
          outside.add(line);
          headIndent =
              SourceSyntax.functionAt(line).isPresent()
                  ? SourceSyntax.indent(line)
                  : Integer.MAX_VALUE;
        }
      }
      return Stream.concat(outside.stream(), body.stream()).toList();
    }
  }

  /** {@code newLines} is the length of its file on the new side. */
  static Hunk of(Delta delta, int newLines) {
    Optional<String> around = SourceSyntax.functionAround(delta);
    Version after =
        Version.of(
            delta, delta.after(), delta.before().isEmpty() && delta.after().size() == newLines);
    Version before = Version.of(delta, delta.before(), newLines == 0);
    String function =
        around
            .or(
                () ->
                    Streams.findLast(
                        Stream.concat(delta.before().stream(), delta.after().stream())
                            .flatMap(line -> SourceSyntax.functionAt(line).stream())))
            .orElse("");
    return new Hunk(delta, function, around.isPresent(), before, after);
  }

  Version on(boolean newSide) {
    return newSide ? after : before;
  }

  /** The words that only this side of it has. */
  Set<String> onlyOn(boolean newSide) {
    return Sets.difference(on(newSide).words, on(!newSide).words);
  }

  boolean changes(String word) {
    return before.words.contains(word) != after.words.contains(word);
  }

  /** Also if it lies among the arguments of a call of that name. */
  boolean mentions(String word) {
    return before.words.contains(word)
        || after.words.contains(word)
        || SourceSyntax.words(openCall().stream().toList()).contains(word);
  }

  /** The line above it that leaves a list of arguments or parameters open. */
  Optional<String> openCall() {
    return delta
        .around()
        .lines()
        .findFirst()
        .filter(line -> line.stripTrailing().matches(".*\\(.*,|.*\\("));
  }

  /** The functions whose callers may have to change with it. */
  Set<String> changedSignatures() {
    return Sets.union(
        Maps.difference(before.heads, after.heads).entriesDiffering().keySet(),
        openCall().flatMap(SourceSyntax::functionAt).map(Set::of).orElse(Set.of()));
  }

  boolean sharesAFunctionWith(Hunk other) {
    return delta.name().equals(other.delta.name())
        && !function.isEmpty()
        && function.equals(other.function);
  }
}
