package dev.benchline.runner.measure;

import dev.benchline.core.result.Series;
import dev.benchline.core.suite.Dataset;
import dev.benchline.core.suite.Program;
import dev.benchline.runner.backend.Variant;
import java.util.List;

/** One dataset of one program, under a variant whose backend is filled in. */
record Case(Program program, Dataset dataset, Variant variant) {
  Series series() {
    return new Series(
        program.benchmark(dataset.entry()),
        dataset.name(),
        variant.backend(),
        variant.name(),
        Series.TIME);
  }

  Series programSeries(String metric) {
    return new Series(program.name(), "", variant.backend(), variant.name(), metric);
  }

  /** Equal for the cases that differ only in their variant. */
  List<String> datasetKey() {
    return List.of(program.benchmark(dataset.entry()), dataset.name());
  }

  String label() {
    return String.join(" ", datasetKey());
  }
}
