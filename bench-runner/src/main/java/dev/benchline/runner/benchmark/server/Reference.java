package dev.benchline.runner.benchmark.server;

import com.google.common.collect.Maps;
import dev.benchline.core.Glob;
import dev.benchline.core.Program;
import dev.benchline.runner.BenchmarkFailure;
import dev.benchline.runner.build.Builder;
import dev.benchline.runner.plan.Case;
import dev.benchline.runner.source.SuiteOptions;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;

/** The entry point and the source that make a case's {@code auto output}. */
record Reference(Case source, SuiteOptions suite) {
  String entry() {
    return firstThatMatches(suite.referenceEntries).orElse(source.dataset().entry());
  }

  Program program() {
    Path root = source.program().root();
    return firstThatMatches(suite.referenceFiles)
        .map(file -> new Program(root.resolve(file).normalize(), root, file))
        .orElse(source.program());
  }

  private Optional<String> firstThatMatches(Map<Glob, String> rules) {
    return Maps.filterKeys(rules, glob -> glob.matches(source.series().benchmark()))
        .values()
        .stream()
        .findFirst()
        .filter(value -> !value.isEmpty());
  }

  boolean isOtherCode() {
    return !entry().equals(source.dataset().entry())
        || !program().file().equals(source.program().file());
  }

  Builder builder(Toolchains toolchains) throws BenchmarkFailure {
    return toolchains.referenceBuilder(source, program(), isOtherCode());
  }
}
