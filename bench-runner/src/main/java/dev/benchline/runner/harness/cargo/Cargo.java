package dev.benchline.runner.harness.cargo;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import dev.benchline.core.Hashes;
import dev.benchline.core.Json;
import dev.benchline.core.JsonFields;
import dev.benchline.core.ShellWords;
import dev.benchline.runner.BenchmarkFailure;
import dev.benchline.runner.backend.Command;
import dev.benchline.runner.build.Attempt;
import dev.benchline.runner.harness.HarnessSide;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Cargo, in one workspace of one side. */
final class Cargo {
  private static final ImmutableList<String> TARGET_FOLDER =
      ImmutableList.of("CARGO_TARGET_DIR", "CARGO_BUILD_BUILD_DIR");

  private final HarnessSide side;
  private final CargoLauncher launcher;
  private final Command cargo;
  private final Path target;
  private final String rustc;
  private final List<JsonFields> crates;
  private final List<String> members;

  /**
   * Some targets of a crate, as options of {@code cargo bench}, and the features that they need.
   */
  record Selection(JsonFields crate, List<String> targets, List<String> features) {
    List<String> options() {
      return Stream.concat(targets.stream(), features.stream().map(one -> "--features=" + one))
          .toList();
    }
  }

  /**
   * A target that has been built.
   *
   * @param executable as {@code cargo bench} would start it
   * @param own has Cargo run it
   * @param features those that its crate was built with
   */
  record Built(
      String target, Path source, Command executable, Command own, List<String> features) {}

  /** {@code folder} has a manifest of the workspace. */
  Cargo(Path folder, HarnessSide side) throws BenchmarkFailure {
    this.side = side;
    this.target =
        side.buildFolder()
            .resolve(folder.equals(side.folder()) ? "target" : "target-" + id(folder, side));
    this.launcher = new CargoLauncher(folder, side);
    this.cargo = launcher.cargo().with(Maps.toMap(TARGET_FOLDER, name -> target.toString()));
    this.rustc = side.ask(launcher.rustc().then(List.of("-vV")));
    JsonFields metadata =
        parse(
            side.ask(
                cargo.then(
                    List.of("metadata", "--format-version=1", "--filter-platform=" + host()))));
    this.crates = metadata.objects("packages");
    this.members = metadata.texts("workspace_members");
  }

  private static String id(Path folder, HarnessSide side) {
    return Hashes.id(List.of(side.folder().relativize(folder).toString()));
  }

  String version() {
    return rustc;
  }

  private String host() {
    return rustc.replaceFirst("(?s).*\\bhost: (\\S+).*", "$1");
  }

  /** The members of the workspace that are in the recognised folder. */
  List<JsonFields> ownCrates() {
    return crates.stream()
        .filter(
            crate ->
                members.contains(crate.text("id")) && folderOf(crate).startsWith(side.folder()))
        .toList();
  }

  boolean allowsUnstable() {
    return Pattern.compile("release: .*-(nightly|dev)").matcher(rustc).find()
        || side.variant().variable("RUSTC_BOOTSTRAP").isPresent();
  }

  boolean hasCriterionBefore04() {
    return crates.stream()
        .anyMatch(
            crate ->
                crate.text("name").equals("criterion")
                    && crate.text("version").matches("0\\.[0-3]\\..*"));
  }

  /**
   * Builds each selection by itself, since features add up within one command. What comes from a
   * registry takes most of the time and is the same on both sides, so it is cached. Local crates
   * are never cached, since Cargo trusts their modification times.
   */
  Map<Selection, Attempt<List<Built>>> build(List<Selection> selections) {
    Map<Selection, Attempt<List<Built>>> built = new LinkedHashMap<>();
    Runnable compileAll =
        () -> selections.forEach(one -> built.put(one, Attempt.of(() -> compile(one))));
    if (selections.isEmpty()) {
      return built;
    }
    // If the other side was to fill the cache and failed, that is its own failure.
    Attempt.of(
        () -> {
          Path dependencies =
              side.tools()
                  .cached(
                      cacheKey(selections),
                      folder -> {
                        compileAll.run();
                        requireNonNull(Iterables.getLast(built.values())).get();
                        keepDependencies(folder.resolve("target"));
                      });
          if (built.isEmpty()) {
            copy(dependencies.resolve("target"), target);
          }
          return dependencies;
        });
    if (built.isEmpty()) {
      compileAll.run();
    }
    return built;
  }

  private String cacheKey(List<Selection> selections) {
    return Hashes.of(
        "cargo",
        rustc,
        side.variant().variable("RUSTFLAGS").orElse(""),
        side.variant().flags(),
        side.variant().environment(),
        side.variant().compiler(),
        crates.stream()
            .filter(crate -> crate.has("source"))
            .map(crate -> crate.text("id"))
            .sorted()
            .toList(),
        selections.stream().map(Selection::options).toList());
  }

  private void keepDependencies(Path kept) throws BenchmarkFailure {
    copy(target, kept);
    side.ask(
        cargo
            .then(List.of("clean", "--profile=bench"))
            .then(
                crates.stream()
                    .filter(crate -> !crate.has("source"))
                    .map(crate -> "--package=" + crate.text("id"))
                    .toList())
            .with(Maps.toMap(TARGET_FOLDER, name -> kept.toString())));
  }

  /** Cargo needs the modification times to be kept, to the nanosecond. */
  private void copy(Path from, Path to) throws BenchmarkFailure {
    side.ask(side.command(List.of("cp", "-aT", from.toString(), to.toString())));
  }

  private List<Built> compile(Selection selection) throws BenchmarkFailure {
    Command bench = bench(selection);
    List<JsonFields> artifacts =
        side.ask(bench.then(List.of("--no-run", "--message-format=json-render-diagnostics")))
            .lines()
            .filter(line -> line.startsWith("{\"reason\":\"compiler-artifact\""))
            .map(Cargo::parse)
            .filter(one -> one.has("executable") && one.object("profile").flag("test", false))
            .toList();
    // A build for a named target lies in a folder of that name.
    Set<String> triples = Sets.newHashSet(host());
    artifacts.forEach(
        one -> triples.add(target.relativize(Path.of(one.text("executable"))).getName(0) + ""));
    Map<Path, Map<String, String>> variables = launcher.variablesOf(bench, triples);
    List<Built> built = new ArrayList<>();
    for (JsonFields artifact : artifacts) {
      Path executable = Path.of(artifact.text("executable"));
      built.add(
          new Built(
              artifact.object("target").text("name"),
              Path.of(artifact.object("target").text("src_path")),
              side.command(List.of(executable.toString(), "--bench"))
                  .then(side.variant().serverOptions())
                  .in(folderOf(selection.crate))
                  .with(variables.getOrDefault(executable.getFileName(), Map.of())),
              bench(
                  new Selection(
                      selection.crate,
                      List.of(optionFor(artifact.object("target"))),
                      selection.features)),
              artifact.texts("features")));
    }
    return built;
  }

  private Command bench(Selection selection) {
    return cargo
        .then(List.of("bench", "--manifest-path=" + selection.crate.text("manifest_path")))
        .then(selection.options())
        .then(ShellWords.split(side.variant().variable("CARGO_ARGS").orElse("")));
  }

  /** The option that selects a target. */
  static String optionFor(JsonFields target) {
    return target.texts("kind").stream().anyMatch(kind -> kind.matches(".*lib|proc-macro"))
        ? "--lib"
        : "--" + target.texts("kind").get(0) + "=" + target.text("name");
  }

  static Path folderOf(JsonFields crate) {
    return requireNonNull(Path.of(crate.text("manifest_path")).getParent());
  }

  private static JsonFields parse(String json) {
    try {
      return new JsonFields(Json.MAPPER.readTree(json), "cargo's answer");
    } catch (IOException e) {
      throw Json.error(Path.of("cargo's answer"), e);
    }
  }
}
