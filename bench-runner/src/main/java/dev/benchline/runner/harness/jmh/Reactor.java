package dev.benchline.runner.harness.jmh;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * What Maven must be told so that one build has the benchmarks and the code that they measure.
 *
 * @param tops the folders of the projects that no other lists as a module
 * @param profiles those that bring in a module of benchmarks, or JMH itself
 */
record Reactor(List<Path> tops, List<Pom.Profile> profiles) {
  private static final int DEEPEST = 20;

  static Reactor of(Path top, List<Path> benchmarkModules) {
    List<Path> tops = new ArrayList<>(Pom.in(top).isPresent() ? List.of(top) : List.of());
    Set<Pom.Profile> profiles = new LinkedHashSet<>();
    for (Path module : benchmarkModules.stream().sorted().toList()) {
      if (tops.stream().noneMatch(one -> profilesTo(module, one, 0).isPresent())) {
        tops.add(module);
      }
      tops.forEach(one -> profilesTo(module, one, 0).ifPresent(profiles::addAll));
    }
    return new Reactor(tops, List.copyOf(profiles));
  }

  /** Empty if no chain of modules leads there. */
  private static Optional<List<Pom.Profile>> profilesTo(Path module, Path from, int depth) {
    Optional<Pom> read = Pom.in(from).filter(unused -> depth < DEEPEST);
    List<Pom.Profile> declared = read.map(Pom::profiles).orElse(List.of());
    Stream<List<Pom.Profile>> ways =
        from.equals(module)
            ? Stream.of(List.of())
            : Stream.concat(
                through(read.map(Pom::modules).orElse(List.of()), module, depth),
                declared.stream()
                    .flatMap(
                        profile ->
                            through(profile.modules(), module, depth)
                                .map(below -> joined(Stream.of(profile), below))));
    return ways.findFirst()
        .map(way -> joined(declared.stream().filter(Pom.Profile::usesJmh).limit(1), way));
  }

  private static Stream<List<Pom.Profile>> through(List<Path> children, Path module, int depth) {
    return children.stream().flatMap(child -> profilesTo(module, child, depth + 1).stream());
  }

  private static List<Pom.Profile> joined(Stream<Pom.Profile> first, List<Pom.Profile> rest) {
    return Stream.concat(first, rest.stream()).toList();
  }
}
