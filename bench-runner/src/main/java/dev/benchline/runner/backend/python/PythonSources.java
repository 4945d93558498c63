package dev.benchline.runner.backend.python;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toSet;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import com.google.common.base.Strings;
import com.google.common.collect.Collections2;
import dev.benchline.core.Internal;
import dev.benchline.core.Program;
import dev.benchline.core.suite.SourceText;
import dev.benchline.runner.backend.Imports;
import dev.benchline.runner.backend.Variant;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Follows the imports of a Python file by their text. */
@Internal
public final class PythonSources {
  private static final Pattern IMPORT =
      Pattern.compile("(?m)^[ \\t]*(?:from[ \\t]+([\\w.]+)[ \\t]+)?import[ \\t]+(\\([^)]*\\)|.*)");

  private PythonSources() {}

  /** The program, and the modules of the project that it may import. */
  public static Set<Path> of(Program program, Variant variant) {
    List<Path> roots = new ArrayList<>(List.of(program.folder()));
    roots.addAll(OwnModules.folders(program.root()));
    Splitter.on(':')
        .omitEmptyStrings()
        .split(variant.variable("PYTHONPATH").orElse(""))
        .forEach(folder -> roots.add(program.root().resolve(folder)));
    return Imports.closure(
        program.file(),
        (file, text) ->
            IMPORT.matcher(text).results().flatMap(found -> modules(found, file, roots)));
  }

  /** The file itself decides if it imports a framework, and else the modules that it imports. */
  public static boolean usesOnlyTorch(Program program) {
    Set<String> own = frameworks(Set.of(program.file()));
    return (own.isEmpty() ? frameworks(of(program, Variant.PLAIN)) : own).equals(Set.of("torch"));
  }

  /** Whether it launches Triton or uses CUDA, and has no way of its own to do without. */
  public static boolean needsGpu(Program program) {
    return GpuUse.isRequiredBy(List.of(SourceText.read(program.file())))
        || GpuUse.isRequiredBy(
            Collections2.transform(of(program, Variant.PLAIN), SourceText::read));
  }

  private static Set<String> frameworks(Set<Path> files) {
    return files.stream()
        .flatMap(file -> IMPORT.matcher(SourceText.read(file)).results())
        .flatMap(
            found ->
                Splitter.on(',')
                    .trimResults()
                    .splitToStream(requireNonNullElse(found.group(1), found.group(2))))
        .map(name -> name.replaceFirst("(?s)\\W.*", ""))
        .map(name -> name.equals("triton") ? "torch" : name)
        .filter(Set.of("jax", "torch")::contains)
        .collect(toSet());
  }

  /** Each imported name may be a module or a package, and so may each step on the way to it. */
  private static Stream<Path> modules(MatchResult statement, Path file, List<Path> roots) {
    String from = Strings.nullToEmpty(statement.group(1));
    int dots = from.length() - CharMatcher.is('.').trimLeadingFrom(from).length();
    List<Path> candidates = new ArrayList<>();
    for (Path root : dots == 0 ? roots : List.of(file.resolve("../".repeat(dots)).normalize())) {
      for (MatchResult name :
          Pattern.compile("[\\w.]+").matcher(statement.group(2)).results().toList()) {
        Path module = root;
        for (String step : Splitter.on('.').omitEmptyStrings().split(from + "." + name.group())) {
          module = module.resolve(step);
          candidates.addAll(List.of(Path.of(module + ".py"), module.resolve("__init__.py")));
        }
      }
    }
    return candidates.stream();
  }
}
