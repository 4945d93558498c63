package dev.benchline.runner.harness.cargo;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Splitter;
import com.google.common.collect.Maps;
import dev.benchline.core.Hashes;
import dev.benchline.core.Json;
import dev.benchline.core.JsonFields;
import dev.benchline.runner.BenchmarkFailure;
import dev.benchline.runner.backend.Command;
import dev.benchline.runner.build.Attempt;
import dev.benchline.runner.harness.HarnessSide;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Cargo, on one side. */
final class Cargo {
  private static final String TOOLCHAIN = "RUSTUP_TOOLCHAIN";

  private final HarnessSide side;
  private final Command cargo;
  private final Path target;
  private final String rustc;
  private final List<JsonFields> crates;
  private final List<String> members;

  /** {@code name} is that of the crate and the target. */
  record Built(String name, Path executable, Path crateFolder) {}

  Cargo(HarnessSide side) throws BenchmarkFailure {
    this.side = side;
    this.target = side.buildFolder().resolve("target");
    Path program = side.tools().require("cargo", side.variant(), "Install Rust, as with rustup");
    Map<String, String> variables =
        new HashMap<>(
            Map.of(
                "CARGO_TARGET_DIR",
                target.toString(),
                "CARGO_BUILD_BUILD_DIR",
                target.toString(),
                "CARGO_TERM_COLOR",
                "never"));
    if (!side.variant().flags().isEmpty()) {
      variables.put(
          "RUSTFLAGS",
          (side.variant().variable("RUSTFLAGS").orElse("")
                  + " "
                  + String.join(" ", side.variant().flags()))
              .strip());
      // The flags are for rustc, and must not reach the C compilers that build scripts start.
      Stream.of("CFLAGS", "CXXFLAGS")
          .forEach(name -> variables.put(name, side.variant().variable(name).orElse("")));
    }
    overriddenToolchain(side).ifPresent(name -> variables.put(TOOLCHAIN, name));
    this.cargo = side.command(List.of(program.toString())).with(variables);
    this.rustc =
        side.ask(
            side.command(List.of(side.variant().variable("RUSTC").orElse("rustc"), "-vV"))
                .with(variables));
    side.usedVersion(rustc);
    String host =
        rustc
            .lines()
            .filter(line -> line.startsWith("host: "))
            .findAny()
            .orElse("")
            .replace("host: ", "");
    JsonFields metadata =
        parse(
            side.ask(
                cargo.then(
                    List.of("metadata", "--format-version=1", "--filter-platform=" + host))));
    this.crates = metadata.objects("packages");
    this.members = metadata.texts("workspace_members");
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
   * Builds the targets that the options select of each crate. What comes from a registry takes most
   * of the time and is the same on both sides, so it is cached. Local crates are never cached,
   * since Cargo trusts their modification times.
   */
  List<Built> build(Map<JsonFields, List<String>> selections) throws BenchmarkFailure {
    if (selections.isEmpty()) {
      return List.of();
    }
    List<Built> built = new ArrayList<>();
    String key =
        Hashes.of(
            "cargo",
            rustc,
            cargo
                .environment()
                .getOrDefault("RUSTFLAGS", side.variant().variable("RUSTFLAGS").orElse("")),
            side.variant().environment(),
            side.variant().compiler(),
            crates.stream()
                .filter(crate -> crate.has("source"))
                .map(crate -> crate.text("id"))
                .sorted()
                .toList(),
            List.copyOf(selections.values()));
    AtomicBoolean wasBuiltHere = new AtomicBoolean();
    Attempt<Path> dependencies =
        Attempt.of(
            () ->
                side.tools()
                    .cached(
                        key,
                        folder -> {
                          wasBuiltHere.set(true);
                          built.addAll(compile(selections));
                          copy(target, folder.resolve("target"));
                          side.ask(
                              cargo
                                  .then(List.of("clean", "--profile=bench"))
                                  .then(
                                      crates.stream()
                                          .filter(crate -> !crate.has("source"))
                                          .map(crate -> "--package=" + crate.text("id"))
                                          .toList())
                                  .with(
                                      Maps.toMap(
                                          List.of("CARGO_TARGET_DIR", "CARGO_BUILD_BUILD_DIR"),
                                          name -> folder.resolve("target").toString())));
                        }));
    if (wasBuiltHere.get()) {
      dependencies.get();
      return built;
    }
    // If the other side was to fill the cache and failed, that is its own failure.
    if (dependencies.value() != null) {
      copy(dependencies.value().resolve("target"), target);
    }
    return compile(selections);
  }

  /** Cargo needs the modification times to be kept, to the nanosecond. */
  private void copy(Path from, Path to) throws BenchmarkFailure {
    side.ask(side.command(List.of("cp", "-a", from.toString(), to.toString())));
  }

  private List<Built> compile(Map<JsonFields, List<String>> selections) throws BenchmarkFailure {
    List<Built> built = new ArrayList<>();
    for (Map.Entry<JsonFields, List<String>> selection : selections.entrySet()) {
      JsonFields crate = selection.getKey();
      String messages =
          side.ask(
              cargo
                  .then(
                      List.of(
                          "bench",
                          "--no-run",
                          "--message-format=json-render-diagnostics",
                          "--manifest-path=" + crate.text("manifest_path")))
                  .then(selection.getValue()));
      messages
          .lines()
          .filter(line -> line.startsWith("{\"reason\":\"compiler-artifact\""))
          .map(Cargo::parse)
          .filter(
              artifact ->
                  artifact.has("executable") && artifact.object("profile").flag("test", false))
          .forEach(
              artifact ->
                  built.add(
                      new Built(
                          crate.text("name") + "/" + artifact.object("target").text("name"),
                          Path.of(artifact.text("executable")),
                          folderOf(crate))));
    }
    return built;
  }

  private static Path folderOf(JsonFields crate) {
    return requireNonNull(Path.of(crate.text("manifest_path")).getParent());
  }

  private static JsonFields parse(String json) {
    try {
      return new JsonFields(Json.MAPPER.readTree(json), "cargo's answer");
    } catch (IOException e) {
      throw Json.error(Path.of("cargo's answer"), e);
    }
  }

  /**
   * rustup keeps an override by the folder's path, which a plain copy does not have. A nearer
   * toolchain file wins.
   */
  private static Optional<String> overriddenToolchain(HarnessSide side) throws BenchmarkFailure {
    Optional<Path> rustup = side.tools().find("rustup", side.variant());
    if (rustup.isEmpty() || side.variant().variable(TOOLCHAIN).isPresent()) {
      return Optional.empty();
    }
    Map<String, String> overrides = new HashMap<>();
    side.tools()
        .observe(side.command(List.of(rustup.get().toString(), "override", "list")))
        .lines()
        .map(Splitter.on('\t').trimResults()::splitToList)
        .filter(columns -> columns.size() == 2)
        .forEach(columns -> overrides.put(columns.get(0), columns.get(1)));
    for (Path folder = side.userFolder(); folder != null; folder = folder.getParent()) {
      Path own = side.folder().resolve(side.userFolder().relativize(folder));
      if (overrides.containsKey(folder.toString())) {
        return Optional.ofNullable(overrides.get(folder.toString()));
      } else if (Files.exists(own.resolve("rust-toolchain"))
          || Files.exists(own.resolve("rust-toolchain.toml"))) {
        break;
      }
    }
    return Optional.empty();
  }
}
