package dev.benchline.cli.config;

import dev.benchline.compare.verdict.Threshold;
import dev.benchline.compare.verdict.Thresholds;
import dev.benchline.core.Glob;
import dev.benchline.core.result.Series;
import dev.benchline.runner.check.Tolerance;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What {@code benchline.toml} says. Paths in it start from its own folder. */
public record Config(
    List<String> paths,
    @Nullable String machine,
    List<Tolerance.Rule> tolerances,
    List<Thresholds.Rule> thresholds,
    Map<String, String> renames) {
  static final String FILE_NAME = "benchline.toml";
  static final Config EMPTY = new Config(List.of(), null, List.of(), List.of(), Map.of());

  static Config read(Path file) {
    TomlTable top =
        TomlTable.read(file).allowing("paths", "machine", "tolerances", "thresholds", "renames");
    return new Config(
        top.texts("paths", List::of),
        top.text("machine").orElse(null),
        top.tables("tolerances").stream().map(Config::tolerance).toList(),
        top.tables("thresholds").stream().map(Config::threshold).toList(),
        top.table("renames").textMap());
  }

  private static Tolerance.Rule tolerance(TomlTable table) {
    table.allowing("benchmark", "dataset", "tolerance");
    return new Tolerance.Rule(
        glob(table, "benchmark"),
        glob(table, "dataset"),
        table.required("tolerance", Tolerance::parse));
  }

  private static Thresholds.Rule threshold(TomlTable table) {
    table.allowing("benchmark", "dataset", "metric", "threshold");
    return new Thresholds.Rule(
        glob(table, "benchmark"),
        glob(table, "dataset"),
        new Glob(table.text("metric").orElse(Series.TIME)),
        table.required("threshold", Threshold::parse));
  }

  private static Glob glob(TomlTable table, String key) {
    return table.text(key).map(Glob::new).orElse(Glob.ANY);
  }
}
