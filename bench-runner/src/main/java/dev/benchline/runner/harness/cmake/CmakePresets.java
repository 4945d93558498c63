package dev.benchline.runner.harness.cmake;

import static java.util.Comparator.comparingInt;
import static java.util.stream.Collectors.toMap;

import com.google.common.base.Ascii;
import dev.benchline.runner.BenchmarkFailure;
import dev.benchline.runner.backend.Command;
import dev.benchline.runner.harness.HarnessSide;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Chooses the preset with which a project builds for speed. CMake says what each one sets. */
record CmakePresets(Command cmake, HarnessSide side) {
  private static final String RELEASE = "-DCMAKE_BUILD_TYPE=Release";
  private static final String BUILD_TYPE = "CMAKE_BUILD_TYPE";
  private static final Pattern LISTED = Pattern.compile("(?m)^ +\"([^\"]+)\"");
  private static final Pattern VARIABLE = Pattern.compile("(?m)^ +(\\w+)(?::\\w+)?=\"(.*)\"$");
  private static final Pattern INSTRUMENTED =
      Pattern.compile("(?i)debug|sanit|\\b(a|t|m|ub)san|cov(erage|\\b)|fuzz|tidy|valgrind");

  private record Preset(String name, Map<String, String> variables) {
    String buildType() {
      return variables.getOrDefault(BUILD_TYPE, "");
    }

    /** Lower is better. */
    int rank() {
      String lowered = Ascii.toLowerCase(name);
      boolean isRelease = buildType().equals("Release") || lowered.contains("release");
      if (INSTRUMENTED.matcher(name).find() || buildType().equals("Debug")) {
        return UNFIT;
      } else if (lowered.contains("bench")) {
        return 0;
      } else if (isRelease) {
        return 1;
      }
      return buildType().equals("RelWithDebInfo") ? 2 : lowered.equals("default") ? 3 : UNFIT;
    }

    List<String> arguments() {
      return buildType().isEmpty()
          ? List.of("--preset=" + name, RELEASE)
          : List.of("--preset=" + name);
    }
  }

  private static final int UNFIT = 4;

  /** What comes before the user's own arguments. A preset or a build type among those wins. */
  List<String> arguments(List<String> given) throws BenchmarkFailure {
    if (given.stream().anyMatch(word -> word.startsWith("--preset") || word.contains(BUILD_TYPE))) {
      return List.of();
    } else if (Stream.of("CMakePresets.json", "CMakeUserPresets.json")
        .noneMatch(file -> Files.exists(side.tools().locate(side.folder().resolve(file))))) {
      return List.of(RELEASE);
    }
    List<Preset> presets = new ArrayList<>();
    for (String name :
        groups(LISTED, side.tools().observe(cmake.then(List.of("--list-presets"))))) {
      String shown =
          side.tools()
              .observe(cmake.then(List.of("--preset=" + name, "-N", "--log-level=VERBOSE")));
      presets.add(
          new Preset(
              name,
              VARIABLE
                  .matcher(shown)
                  .results()
                  .collect(
                      toMap(one -> one.group(1), one -> one.group(2), (first, later) -> first))));
    }
    Optional<Preset> chosen =
        presets.stream()
            .filter(one -> one.rank() < UNFIT && isUsableHere(one))
            .min(comparingInt(Preset::rank).thenComparing(one -> one.name.length()));
    if (chosen.isEmpty()) {
      side.warn(
          "CMake has no preset for a release build on this machine, so none is used; set CMAKE_ARGS=--preset=NAME to pick one");
    }
    return chosen.map(Preset::arguments).orElse(List.of(RELEASE));
  }

  private static List<String> groups(Pattern pattern, String text) {
    return pattern.matcher(text).results().map(found -> found.group(1)).toList();
  }

  private boolean isUsableHere(Preset preset) {
    String toolchain = preset.variables.getOrDefault("CMAKE_TOOLCHAIN_FILE", "");
    return Files.exists(side.tools().locate(side.folder().resolve(toolchain)))
        && Stream.of("CMAKE_C_COMPILER", "CMAKE_CXX_COMPILER", "CC", "CXX")
            .flatMap(name -> Stream.ofNullable(preset.variables.get(name)))
            .allMatch(compiler -> side.tools().find(compiler, side.variant()).isPresent());
  }

  /** Adds to a failure how to do without the preset that was chosen. */
  static BenchmarkFailure explained(BenchmarkFailure failure, List<String> arguments) {
    return arguments.stream().noneMatch(word -> word.startsWith("--preset"))
        ? failure
        : new BenchmarkFailure(
            failure.outcome().cause(),
            "%s\nThis was with %s. CMAKE_ARGS=--preset=NAME picks another, and CMAKE_ARGS=%s none"
                .formatted(failure.outcome().message(), arguments.get(0), RELEASE));
  }
}
