package dev.benchline.runner.plan;

import static java.util.stream.Collectors.groupingBy;

import dev.benchline.core.Program;
import dev.benchline.core.result.Series;
import dev.benchline.core.suite.Dataset;
import dev.benchline.runner.backend.Variant;
import dev.benchline.runner.source.Setup;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;

/** One dataset of one program, under a setup's variant with its backend filled in. */
public record Case(Program program, Dataset dataset, Variant variant, Setup setup) {
  public Series series() {
    return new Series(
        program.benchmark(dataset.entry()),
        dataset.name(),
        variant.backend(),
        variant.name(),
        Series.TIME);
  }

  public Series programSeries(String metric) {
    return new Series(program.name(), "", variant.backend(), variant.name(), metric);
  }

  /** The command-line words that select it. */
  public List<String> selection() {
    return List.of(program.typed(), "-e", dataset.entry(), "--dataset", dataset.name());
  }

  public String programName() {
    return program.name();
  }

  /** Equal for the cases that differ only in their variant. */
  public List<String> datasetKey() {
    return List.of(program.benchmark(dataset.entry()), dataset.name());
  }

  /** The cases with equal keys together, in the order of their first. */
  public static Collection<List<Case>> grouped(List<Case> cases, Function<Case, Object> key) {
    return cases.stream()
        .collect(groupingBy(key, LinkedHashMap::new, Collectors.toList()))
        .values();
  }
}
