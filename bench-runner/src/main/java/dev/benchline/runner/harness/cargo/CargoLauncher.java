package dev.benchline.runner.harness.cargo;

import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;

import com.google.common.base.Ascii;
import com.google.common.base.Splitter;
import dev.benchline.core.ShellWords;
import dev.benchline.runner.BenchmarkFailure;
import dev.benchline.runner.backend.Command;
import dev.benchline.runner.harness.HarnessSide;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Starts Cargo with a side's flags, and leaves all of its own configuration in force. */
final class CargoLauncher {
  private static final String TOOLCHAIN = "RUSTUP_TOOLCHAIN";
  private static final String RUNNER = "benchline-cargo-runner";
  private static final String WRAPPER = "benchline-rustc-flags";

  /** Prints a line with an executable's name, and one for each variable that it would get. */
  private static final String RUNNER_SCRIPT =
      "#!/bin/sh\nprintf '=%s\\n' \"${1##*/}\"\nenv -0 | tr '\\n\\0' '\\1\\n'\n";

  private final HarnessSide side;
  private final Path folder;
  private final Path scripts;
  private final Map<String, String> variables = new HashMap<>();

  CargoLauncher(Path folder, HarnessSide side) throws BenchmarkFailure {
    this.side = side;
    this.folder = folder;
    // Any RUSTFLAGS would replace the flags of Cargo's configuration, so a wrapper adds these.
    String wrapper =
        "#!/bin/sh\nexec %s \"$@\" %s\n"
            .formatted(
                side.variant()
                    .variable("RUSTC_WRAPPER")
                    .filter(own -> !own.isEmpty())
                    .map(ShellWords::quote)
                    .orElse(""),
                ShellWords.join(side.variant().flags()));
    this.scripts =
        side.tools()
            .cached(
                RUNNER_SCRIPT + wrapper,
                empty -> {
                  writeScript(empty.resolve(RUNNER), RUNNER_SCRIPT);
                  writeScript(empty.resolve(WRAPPER), wrapper);
                });
    variables.put("CARGO_TERM_COLOR", "never");
    variables.put("PWD", folder.toString());
    // Cargo splits the name of a runner at spaces, so it is found by PATH.
    variables.put("PATH", side.variant().variable("PATH").orElse("") + ":" + scripts);
    if (!side.variant().flags().isEmpty()) {
      variables.put("RUSTC_WRAPPER", WRAPPER);
      // The flags are for rustc, and must not reach the C compilers that build scripts start.
      Stream.of("CFLAGS", "CXXFLAGS")
          .forEach(name -> variables.put(name, side.variant().variable(name).orElse("")));
    }
    overriddenToolchain().ifPresent(name -> variables.put(TOOLCHAIN, name));
  }

  private static void writeScript(Path file, String text) throws IOException {
    Files.writeString(file, text);
    Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rwxr-xr-x"));
  }

  Command cargo() throws BenchmarkFailure {
    return program(
        side.tools().require("cargo", side.variant(), "Install Rust, as with rustup").toString());
  }

  Command rustc() throws BenchmarkFailure {
    return program(side.variant().variable("RUSTC").orElse("rustc"));
  }

  private Command program(String name) throws BenchmarkFailure {
    return side.command(List.of(name)).in(folder).with(variables);
  }

  /**
   * The variables that a {@code cargo bench} command adds for each of its executables, by file
   * name: those of its configuration, of the crate and of build scripts. Nothing is run.
   */
  Map<Path, Map<String, String>> variablesOf(Command bench, Set<String> triples)
      throws BenchmarkFailure {
    Command recording =
        bench.with(
            triples.stream()
                .map(triple -> Ascii.toUpperCase(triple).replaceAll("[-.]", "_"))
                .distinct()
                .collect(toMap(triple -> "CARGO_TARGET_" + triple + "_RUNNER", triple -> RUNNER)));
    Set<String> inherited =
        side.ask(
                new Command(
                    List.of(scripts.resolve(RUNNER).toString(), ""),
                    recording.folder(),
                    recording.environment()))
            .lines()
            .collect(toSet());
    Map<Path, Map<String, String>> added = new HashMap<>();
    Map<String, String> own = new HashMap<>();
    for (String line : Splitter.on('\n').split(side.ask(recording))) {
      int sign = line.indexOf('=');
      if (sign == 0) {
        own = added.computeIfAbsent(Path.of(line.substring(1)), unused -> new HashMap<>());
      } else if (sign > 0 && !inherited.contains(line) && !line.startsWith("PATH=")) {
        own.put(line.substring(0, sign), line.substring(sign + 1).replace('\1', '\n'));
      }
    }
    return added;
  }

  /**
   * rustup keeps an override by the folder's path, which a plain copy does not have. A nearer
   * toolchain file wins.
   */
  private Optional<String> overriddenToolchain() throws BenchmarkFailure {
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
    for (Path users = side.userFolder().resolve(side.folder().relativize(folder));
        users != null;
        users = users.getParent()) {
      Path own = side.folder().resolve(side.userFolder().relativize(users));
      if (overrides.containsKey(users.toString())) {
        return Optional.ofNullable(overrides.get(users.toString()));
      } else if (Files.exists(own.resolve("rust-toolchain"))
          || Files.exists(own.resolve("rust-toolchain.toml"))) {
        break;
      }
    }
    return Optional.empty();
  }
}
