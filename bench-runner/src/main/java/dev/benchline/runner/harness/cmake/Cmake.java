package dev.benchline.runner.harness.cmake;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import dev.benchline.core.JsonFields;
import dev.benchline.core.Program;
import dev.benchline.core.ShellWords;
import dev.benchline.core.store.Workspace;
import dev.benchline.runner.BenchmarkFailure;
import dev.benchline.runner.backend.Command;
import dev.benchline.runner.harness.HarnessSide;
import dev.benchline.runner.harness.SourceSearch;
import dev.benchline.runner.harness.cpp.BuildSystem;
import dev.benchline.runner.harness.cpp.CppSources;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** CMake, on one side. */
final class Cmake implements BuildSystem {
  private static final Pattern TRUE = Pattern.compile("(?i)ON|YES|Y|TRUE|[1-9]\\d*");
  private static final Pattern GOOGLE_LIBRARY = Pattern.compile("(lib|-l)benchmark(_main)?\\b");
  private static final SourceSearch INCLUDES_CATCH2 =
      SourceSearch.of(".*", "^\\s*#\\s*include\\s*[<\"].*\\bcatch\\w*\\.hpp");

  private final HarnessSide side;
  private final Command cmake;
  private final List<String> given;
  private final List<String> preset;

  /** A test's own sources then need not show that it has benchmarks. */
  private final boolean hasCatch2BenchmarksInHeaders;

  private String buildType = "";

  Cmake(HarnessSide side) throws BenchmarkFailure {
    this.side = side;
    this.cmake =
        side.command(
            List.of(
                side.tools()
                    .require("cmake", side.variant(), "Install it (Debian: apt install cmake)")
                    .toString()));
    this.given = ShellWords.split(side.variant().variable(argumentsVariable()).orElse(""));
    this.preset = new CmakePresets(cmake, side).arguments(given);
    this.hasCatch2BenchmarksInHeaders =
        CppSources.CATCH2
            .in(side.folder())
            .anyMatch(file -> CppSources.isHeader(file) && !file.endsWith("catch.hpp"));
  }

  @Override
  public String argumentsVariable() {
    return "CMAKE_ARGS";
  }

  @Override
  public Configuration configure(List<Option> changed) throws BenchmarkFailure {
    Workspace.delete(side.buildFolder().resolve("CMakeCache.txt"));
    CmakeReply.request(side.buildFolder());
    try {
      side.build(
          cmake
              .then(List.of("-S", ".", "-B", side.buildFolder().toString()))
              .then(preset)
              .then(changed.stream().map(Option::turnedOver).toList())
              .then(given));
    } catch (BenchmarkFailure e) {
      throw CmakePresets.explained(e, preset);
    }
    CmakeReply reply = CmakeReply.read(side.folder(), side.buildFolder());
    buildType = reply.buildType();
    List<Program> programs = new ArrayList<>();
    for (CmakeReply.Target target : reply.targets()) {
      if (target.executable().isPresent()
          && isOwn(target.folder())
          && mayBeBenchmark(target, reply)) {
        programs.add(
            new Program(
                target.name(),
                side.command(List.of(target.executable().get().toString())),
                List.of(target.name())));
      }
    }
    return new Configuration(
        programs,
        reply.cache().stream()
            .filter(one -> one.text("type").equals("BOOL"))
            .map(Cmake::option)
            .toList(),
        reply.targets().stream().flatMap(one -> one.sources().stream()).collect(toSet()));
  }

  private boolean isOwn(Path path) {
    return path.startsWith(side.folder())
        && !SourceSearch.isVendored(side.folder().relativize(path));
  }

  /** Its benchmarks may be in any library that it links. */
  private boolean mayBeBenchmark(CmakeReply.Target target, CmakeReply reply) {
    List<Path> sources = reply.sourcesWithLibraries(target).filter(this::isOwn).toList();
    return GOOGLE_LIBRARY.matcher(target.linkLine()).find()
        || sources.stream().anyMatch(CppSources::hasBenchmarks)
        || (hasCatch2BenchmarksInHeaders && sources.stream().anyMatch(INCLUDES_CATCH2::matches));
  }

  private static Option option(JsonFields entry) {
    boolean isOn = TRUE.matcher(entry.text("value")).matches();
    return new Option(
        entry.text("name"),
        entry.objects("properties").stream()
            .filter(property -> property.text("name").equals("HELPSTRING"))
            .map(property -> property.text("value"))
            .collect(joining()),
        isOn,
        "-D" + entry.text("name") + (isOn ? "=OFF" : "=ON"));
  }

  @Override
  public void build(List<Program> programs) throws BenchmarkFailure {
    side.build(
        cmake
            .then(List.of("--build", side.buildFolder().toString()))
            .then(buildType.isEmpty() ? List.of() : List.of("--config", buildType))
            .then(
                List.of(
                    "--parallel",
                    Integer.toString(Runtime.getRuntime().availableProcessors()),
                    "--target"))
            .then(programs.stream().flatMap(one -> one.targets().stream()).toList()));
  }
}
