package dev.benchline.runner.harness.meson;

import static java.util.stream.Collectors.toSet;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Maps;
import com.google.common.collect.Multiset;
import dev.benchline.core.Json;
import dev.benchline.core.JsonFields;
import dev.benchline.core.Program;
import dev.benchline.core.ShellWords;
import dev.benchline.core.importer.Namesakes;
import dev.benchline.core.store.Workspace;
import dev.benchline.runner.BenchmarkFailure;
import dev.benchline.runner.backend.Command;
import dev.benchline.runner.harness.BenchmarkSet;
import dev.benchline.runner.harness.HarnessSide;
import dev.benchline.runner.harness.SourceSearch;
import dev.benchline.runner.harness.cpp.BuildSystem;
import dev.benchline.runner.harness.cpp.CppSources;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Meson, on one side. */
final class Meson implements BuildSystem {
  private static final Pattern DEFAULT_OPTIONS =
      Pattern.compile("\\bdefault_options\\s*:\\s*('[^']*'|[\\[{]('[^']*'|[^'\\]}])*+)");

  /** Without either, Meson's default is a build for debugging. */
  private static final Pattern OPTIMISATION =
      Pattern.compile("('|-D|--)(buildtype|optimization)\\b");

  private final HarnessSide side;
  private final Command meson;
  private final Path folder;
  private final List<String> given;

  /** The name by which Meson knows each entry. */
  private final Map<String, String> entries = new HashMap<>();

  Meson(HarnessSide side) throws BenchmarkFailure {
    this.side = side;
    this.meson =
        side.command(
            List.of(
                side.tools()
                    .require("meson", side.variant(), "Install it (Debian: apt install meson)")
                    .toString()));
    this.folder = side.buildFolder().resolve("meson");
    this.given = ShellWords.split(side.variant().variable(argumentsVariable()).orElse(""));
  }

  @Override
  public String argumentsVariable() {
    return "MESON_ARGS";
  }

  @Override
  public Configuration configure(List<Option> changed) throws BenchmarkFailure {
    Workspace.delete(folder);
    side.build(
        meson
            .then(List.of("setup", folder.toString()))
            .then(setsOptimisation() ? List.of() : List.of("--buildtype=release"))
            .then(changed.stream().map(Option::turnedOver).toList())
            .then(given));
    JsonFields project = introspect();
    List<JsonFields> options = project.objects("buildoptions");
    if (options.stream()
        .anyMatch(
            one -> one.text("name").equals("optimization") && one.text("value").equals("0"))) {
      side.warn(
          "the project builds without optimisation; set MESON_ARGS=--buildtype=release to have it");
    }
    return new Configuration(
        programs(project),
        options.stream().flatMap(Meson::option).toList(),
        project.objects("targets").stream().flatMap(Meson::sources).collect(toSet()));
  }

  /** The first default options are those of {@code project()}, if it has any. */
  private boolean setsOptimisation() {
    String source =
        SourceSearch.text(side.folder().resolve("meson.build")).replaceAll("(?m)(^|\\s)#.*", "");
    Matcher defaults = DEFAULT_OPTIONS.matcher(source);
    return OPTIMISATION.matcher((defaults.find() ? defaults.group(1) : "") + given).find();
  }

  private JsonFields introspect() throws BenchmarkFailure {
    String json =
        side.ask(
            meson.then(
                List.of(
                    "introspect",
                    folder.toString(),
                    "--benchmarks",
                    "--targets",
                    "--buildoptions",
                    "--projectinfo")));
    try {
      return new JsonFields(Json.MAPPER.readTree(json), "Meson's answer");
    } catch (IOException e) {
      throw Json.error(Path.of("Meson's answer"), e);
    }
  }

  /** Its entries, and the executables with benchmarks that no entry runs. */
  private List<Program> programs(JsonFields project) throws BenchmarkFailure {
    Map<String, JsonFields> targets =
        Maps.uniqueIndex(project.objects("targets"), one -> one.text("id"));
    Set<String> subprojects =
        project.object("projectinfo").objects("subprojects").stream()
            .flatMap(one -> Stream.of(one.text("name"), one.text("descriptive_name", "")))
            .collect(toSet());
    Multiset<String> names = HashMultiset.create();
    Set<String> used = new HashSet<>();
    List<Program> programs = new ArrayList<>();
    entries.clear();
    for (JsonFields entry : project.objects("benchmarks")) {
      if (entry.texts("suite").stream()
          .noneMatch(suite -> subprojects.contains(suite.replaceFirst(":.*", "")))) {
        String name = Namesakes.name(entry.text("name"), names.add(entry.text("name"), 1) + 1);
        entries.put(name, entry.text("name"));
        used.addAll(entry.texts("depends"));
        programs.add(
            new Program(
                name,
                command(entry.texts("cmd"), Path.of(entry.text("workdir", folder.toString())))
                    .with(entry.textMap("env")),
                entry.texts("depends").stream()
                    .flatMap(id -> Stream.ofNullable(targets.get(id)))
                    .flatMap(target -> target.texts("filename").stream())
                    .toList()));
      }
    }
    for (JsonFields target : targets.values()) {
      if (target.text("type").equals("executable")
          && !target.has("subproject")
          && !used.contains(target.text("id"))
          && sources(target).anyMatch(CppSources::hasBenchmarks)) {
        List<String> files = target.texts("filename");
        programs.add(
            new Program(
                Namesakes.name(target.text("name"), names.add(target.text("name"), 1) + 1),
                command(files.subList(0, 1), folder),
                files));
      }
    }
    return programs;
  }

  private Command command(List<String> words, Path workingFolder) throws BenchmarkFailure {
    return side.command(words).in(workingFolder).with(Map.of("PWD", workingFolder.toString()));
  }

  private static Stream<Path> sources(JsonFields target) {
    return target.objects("target_sources").stream()
        .flatMap(group -> group.texts("sources").stream())
        .map(source -> Path.of(source).normalize());
  }

  /** A feature that is "auto" is left to Meson. An option of a subproject has a colon. */
  private static Stream<Option> option(JsonFields json) {
    String name = json.text("name");
    String other =
        Map.of("true", "false", "false", "true", "enabled", "disabled", "disabled", "enabled")
            .get(json.node().path("value").asText());
    return other == null || !json.text("section").equals("user") || name.contains(":")
        ? Stream.empty()
        : Stream.of(
            new Option(
                name,
                json.text("description", ""),
                other.matches("false|disabled"),
                "-D" + name + "=" + other));
  }

  /** An entry need not name all that it uses, and {@code meson test} then builds everything. */
  @Override
  public void build(List<Program> programs) throws BenchmarkFailure {
    Path ninja =
        side.tools()
            .require(
                side.variant().variable("NINJA").orElse("ninja"),
                side.variant(),
                "Install it (Debian: apt install ninja-build)");
    side.build(
        side.command(List.of(ninja.toString(), "-C", folder.toString()))
            .then(
                programs.stream().anyMatch(one -> one.targets().isEmpty())
                    ? List.of("all")
                    : List.of())
            .then(
                programs.stream()
                    .flatMap(one -> one.targets().stream())
                    .map(file -> folder.relativize(Path.of(file)).toString())
                    .distinct()
                    .toList()));
  }

  @Override
  public Optional<BenchmarkSet> asWholeProcess(Program program) {
    return Optional.ofNullable(entries.get(program.name()))
        .map(
            entry ->
                new WholeProcess(
                    program.name(),
                    program.command().then(side.variant().serverOptions()),
                    meson.then(
                        List.of(
                            "test",
                            "-C",
                            folder.toString(),
                            "--benchmark",
                            "--no-rebuild",
                            entry))));
  }
}
