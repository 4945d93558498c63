package dev.benchline.app.config;

import static java.util.stream.Collectors.toSet;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import com.google.common.collect.Maps;
import dev.benchline.compare.verdict.Intentions;
import dev.benchline.compare.verdict.Threshold;
import dev.benchline.compare.verdict.Thresholds;
import dev.benchline.core.BenchlineException;
import dev.benchline.core.Glob;
import dev.benchline.core.ShellWords;
import dev.benchline.core.result.Series;
import dev.benchline.core.result.Unit;
import dev.benchline.report.site.SiteSettings;
import dev.benchline.runner.backend.ScriptedBackend;
import dev.benchline.runner.backend.Variant;
import dev.benchline.runner.check.Tolerance;
import dev.benchline.runner.measure.ExternalCommand;
import dev.benchline.runner.measure.ReferenceRule;
import dev.benchline.runner.revision.CompilerRecipe;
import dev.benchline.runner.source.CommandDefinition;
import dev.benchline.runner.source.Definitions;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What {@code benchline.toml} says. Paths in it start from its own folder. */
public record Config(
    List<String> paths,
    @Nullable String machine,
    @Nullable String branch,
    List<String> higherIsBetter,
    List<String> lowerIsBetter,
    List<Tolerance.Rule> tolerances,
    List<Thresholds.Rule> thresholds,
    Map<String, String> renames,
    Intentions intentions,
    Map<String, Variant> variants,
    @Nullable String baseline,
    @Nullable String generate,
    List<String> shared,
    List<String> writable,
    boolean allowDifferentResults,
    @Nullable CompilerRecipe recipe,
    @Nullable Path repository,
    List<ReferenceRule> references,
    Map<String, ScriptedBackend> backends,
    List<CommandDefinition> commands,
    CommentConfig comment,
    SiteSettings site) {
  static final String FILE_NAME = Definitions.FILE_NAME;
  static final Config EMPTY =
      new Config(
          List.of(),
          null,
          null,
          List.of(),
          List.of(),
          List.of(),
          List.of(),
          Map.of(),
          Intentions.NONE,
          Map.of(),
          null,
          null,
          List.of(),
          List.of(),
          false,
          null,
          null,
          List.of(),
          Map.of(),
          List.of(),
          CommentConfig.DEFAULT,
          SiteSettings.DEFAULT);

  static Config read(Path file) {
    return read(file, file);
  }

  /** Reads the text of {@code copy}, as if it stood at {@code file}. */
  static Config read(Path copy, Path file) {
    TomlTable top =
        TomlTable.read(copy)
            .allowing(
                "paths",
                "generate",
                "shared",
                "writable",
                "allow-different-results",
                "machine",
                "branch",
                "higher-is-better",
                "lower-is-better",
                "baseline",
                "tolerances",
                "thresholds",
                "renames",
                "removed",
                "changed-inputs",
                "variants",
                "compiler",
                "references",
                "backends",
                "commands",
                "comment",
                "site");
    TomlTable variants = top.table("variants");
    TomlTable compiler =
        top.table("compiler").allowing("build", "executable", "repo", "cache-limit");
    String baseline = top.text("baseline").orElse(null);
    if (baseline != null && !variants.has(baseline)) {
      throw top.error("baseline", "there is no [variants." + baseline + "] to be the baseline");
    }
    return new Config(
        top.texts("paths", List::of),
        top.text("machine").orElse(null),
        top.text("branch").orElse(null),
        top.texts("higher-is-better", List::of),
        top.texts("lower-is-better", List::of),
        top.tables("tolerances").stream().map(Config::tolerance).toList(),
        top.tables("thresholds").stream().map(Config::threshold).toList(),
        top.table("renames").textMap(),
        intentions(top),
        Maps.toMap(variants.keys(), name -> variant(name, variants.table(name), file)),
        baseline,
        top.text("generate").orElse(null),
        shared(top),
        top.texts("writable", List::of),
        top.flag("allow-different-results"),
        top.has("compiler") ? recipe(compiler) : null,
        compiler.text("repo").map(file::resolveSibling).orElse(null),
        top.tables("references").stream().map(Config::reference).toList(),
        Maps.toMap(
            top.table("backends").keys(), name -> backend(top.table("backends").table(name))),
        top.table("commands").keys().stream()
            .map(name -> command(name, top.table("commands").table(name)))
            .toList(),
        CommentConfig.read(top.table("comment"), file),
        SiteConfig.read(top.table("site")));
  }

  /** A benchmark that was renamed has not been lost. */
  private static Intentions intentions(TomlTable top) {
    List<String> inputs =
        top
            .texts("changed-inputs", Splitter.onPattern("[,\\s]+").omitEmptyStrings()::splitToList)
            .stream()
            .map(hash -> hash.strip().toLowerCase(Locale.ROOT))
            .toList();
    for (String hash : inputs) {
      if (!hash.matches("\\p{XDigit}{" + Intentions.INPUT_DIGITS + "}")) {
        throw top.error(
            "changed-inputs",
            '"'
                + hash
                + "\" is not an input's hash; copy the "
                + Intentions.INPUT_DIGITS
                + " digits from the note on its row");
      }
    }
    return new Intentions(
        Stream.concat(top.texts("removed", List::of).stream(), top.table("renames").keys().stream())
            .map(name -> new Glob(name.strip().replaceFirst("^\\./", "")))
            .toList(),
        Set.copyOf(inputs));
  }

  private static ReferenceRule reference(TomlTable table) {
    table.allowing("benchmark", "entry", "file");
    if (!table.has("entry") && !table.has("file")) {
      throw table.error("benchmark", "[[references]] needs an \"entry\", a \"file\" or both");
    }
    return new ReferenceRule(
        glob(table, "benchmark"), table.text("entry").orElse(""), table.text("file").orElse(""));
  }

  private static ScriptedBackend backend(TomlTable table) {
    table.allowing("extensions", "comment", "compile", "server", "version", "depends", "reference");
    Set<String> extensions =
        table.texts("extensions", ShellWords::split).stream()
            .map(CharMatcher.is('.')::trimLeadingFrom)
            .collect(toSet());
    if (extensions.isEmpty()) {
      throw table.error("extensions", "a backend needs \"extensions\", such as [\"js\"]");
    }
    return new ScriptedBackend(
        extensions,
        table.required("comment", String::strip),
        table.text("compile").orElse(""),
        table.required("server", Function.identity()),
        table.text("version").orElse(""),
        table.texts("depends", List::of).stream().map(Glob::new).toList(),
        table.text("reference").orElse(""));
  }

  private static CommandDefinition command(String name, TomlTable table) {
    table.allowing("build", "run", "results");
    return new ExternalCommand(
        name,
        table.text("build").orElse(""),
        table.required("run", Function.identity()),
        table.text("results").orElse(""));
  }

  private static List<String> shared(TomlTable top) {
    List<String> paths = top.texts("shared", List::of);
    for (String path : paths) {
      if (path.contains("\0")
          || Path.of(path).isAbsolute()
          || Path.of(path).normalize().toString().matches("|\\.\\.(/\\.\\.)*")) {
        throw top.error(
            "shared",
            '"'
                + path
                + "\" cannot be shared; name a file or a folder inside the project, from its root");
      }
    }
    return paths;
  }

  private static Variant variant(String name, TomlTable table, Path file) {
    table.allowing("backend", "compiler", "flags", "server-options", "env");
    return new Variant(
        name,
        table.text("backend").orElse(""),
        table
            .text("compiler")
            .map(
                program ->
                    program.contains("/") ? file.resolveSibling(program).toString() : program)
            .orElse(""),
        table.texts("flags", ShellWords::split),
        table.texts("server-options", ShellWords::split),
        table.table("env").textMap());
  }

  private static CompilerRecipe recipe(TomlTable table) {
    return new CompilerRecipe(
        table.required("build", Function.identity()),
        table.required("executable", Function.identity()),
        table.has("cache-limit")
            ? table.required("cache-limit", Config::bytes)
            : CompilerRecipe.DEFAULT_CACHE_BYTES);
  }

  private static long bytes(String text) {
    try {
      Threshold size = Threshold.parse(text);
      if (!size.isRelative() && (size.fits(Unit.BYTES) || size.fits(Unit.COUNT))) {
        return (long) size.amount();
      }
    } catch (BenchlineException notAnAmount) {
      // It is reported below, as a size and not as a threshold.
    }
    throw new BenchlineException('"' + text + "\" is not a size; write it as in 500 MB or 20 GiB");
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
