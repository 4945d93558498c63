package dev.benchline.runner.source;

import static java.util.stream.Collectors.joining;

import com.google.common.base.Splitter;
import com.google.common.base.Strings;
import com.google.common.collect.Lists;
import dev.benchline.core.Environment;
import dev.benchline.core.ShellWords;
import dev.benchline.core.result.Outcome;
import dev.benchline.runner.BenchmarkFailure;
import dev.benchline.runner.backend.Variant;
import dev.benchline.runner.build.JobContext;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Turns the paths that lead into the user's working tree into those of one side's tree. */
public final class Relocation {
  /** The variables through which a build finds sources and libraries. */
  private static final Pattern SEARCHED =
      Pattern.compile(
          "\\w*FLAGS|LDLIBS|CPATH|\\w+_INCLUDE_PATH|(LD_)?LIBRARY_PATH|LD_RUN_PATH|PYTHONPATH|CLASSPATH|NODE_PATH|PKG_CONFIG_PATH");

  /** These name a program, which need not be a file of the project's history. */
  private static final Pattern PROGRAM = Pattern.compile("CC|CXX|BENCHLINE_PYTHON");

  private static final Pattern NOT_THE_PROJECTS =
      Pattern.compile(
          "HOME|PWD|OLDPWD|_|TMPDIR|PATH|VIRTUAL_ENV|CONDA_\\w+|GIT_\\w+|BENCHLINE_(?!PYTHON)\\w+");

  private final Path from;
  private final Path to;
  private final boolean onlyWhatItHas;
  private final Path store;
  private final Environment surroundings;
  private final Pattern mention;

  /** With {@code onlyWhatItHas}, a path stays as it is unless {@code to} has its counterpart. */
  public Relocation(Path from, Path to, boolean onlyWhatItHas, JobContext job) {
    this.from = from;
    this.to = to;
    this.onlyWhatItHas = onlyWhatItHas;
    this.store = job.store().folder();
    this.surroundings = job.environment();
    this.mention =
        Pattern.compile(
            "(?<=^|[\\s:,;='\"@])(-[\\w-]+)?(?:"
                + spellings(from).map(Pattern::quote).collect(joining("|"))
                + ")(/[^\\s:,;'\"]*)?(?=$|[\\s:,;'\"])");
  }

  /** A shell's {@code $PWD} keeps the links through which the folder was reached. */
  private Stream<String> spellings(Path folder) {
    Path typed =
        Path.of(surroundings.variable("PWD").orElse("/"))
            .resolve(surroundings.folder().relativize(folder))
            .normalize();
    try {
      return (Files.isSameFile(typed, folder) ? Stream.of(folder, typed) : Stream.of(folder))
          .distinct()
          .map(Path::toString);
    } catch (IOException noSuchFolder) {
      return Stream.of(folder.toString());
    }
  }

  static boolean namesAProgram(String variable) {
    return PROGRAM.matcher(variable).matches();
  }

  /** The side's counterpart of a path; the path itself, if it is not in the working tree. */
  public Path of(Path path) {
    return path.startsWith(from) ? to.resolve(from.relativize(path)) : path;
  }

  /** The variant with its paths moved, and with each inherited variable that had one. */
  public Variant of(Variant variant) {
    if (from.equals(to)) {
      return variant;
    }
    Map<String, String> environment = new HashMap<>();
    surroundings
        .variables()
        .forEach(
            (name, value) -> {
              String moved =
                  NOT_THE_PROJECTS.matcher(name).matches()
                      ? value
                      : move(value, !SEARCHED.matcher(name).matches());
              if (!moved.equals(value)) {
                environment.put(name, moved);
              }
            });
    variant
        .environment()
        .forEach((name, value) -> environment.put(name, move(value, namesAProgram(name))));
    variant
        .variable("PATH")
        .filter(path -> !of(path).equals(path))
        .ifPresent(path -> environment.put("PATH", ownFirst(path)));
    String compiler =
        variant.compiler().contains("/")
            ? move(surroundings.folder().resolve(variant.compiler()).normalize().toString(), true)
            : variant.compiler();
    return variant
        .within(surroundings)
        .withCompiler(compiler)
        .withFlags(Lists.transform(variant.flags(), this::of))
        .withServerOptions(Lists.transform(variant.serverOptions(), this::of))
        .withEnvironment(environment);
  }

  public String of(String text) {
    return move(text, false);
  }

  /**
   * The side's own programs win, and tools that were only installed in the project are still found.
   */
  private String ownFirst(String searchPath) {
    return Splitter.on(':')
        .splitToStream(searchPath)
        .flatMap(folder -> Stream.of(of(folder), folder).distinct())
        .collect(joining(":"));
  }

  /** As {@link #of(String)} for a shell script, whose quoting must hold for the new path too. */
  public String ofScript(String script) throws BenchmarkFailure {
    String moved = of(script);
    String added = (to.startsWith(from) ? from.relativize(to) : to).toString();
    if (!moved.equals(script) && !ShellWords.quote(added).equals(added)) {
      throw new BenchmarkFailure(
          Outcome.Cause.COMPILE,
          "the command names "
              + from
              + ", but this side's files are in "
              + to
              + "; write the path from the project's root");
    }
    return moved;
  }

  /** What a text was before it was moved. */
  public String undo(String text) {
    return from.equals(to) ? text : text.replace(to.toString(), from.toString());
  }

  /** The paths of the working tree that a text names, from its top. */
  public Stream<Path> mentionedIn(String text) {
    return mention
        .matcher(text)
        .results()
        .flatMap(found -> inside(Strings.nullToEmpty(found.group(2))).stream());
  }

  private String move(String text, boolean mustExist) {
    return mention
        .matcher(text)
        .replaceAll(
            found -> {
              String rest = Strings.nullToEmpty(found.group(2));
              boolean moves =
                  inside(rest)
                      .filter(
                          path -> !(mustExist || onlyWhatItHas) || Files.exists(to.resolve(path)))
                      .isPresent();
              return Matcher.quoteReplacement(
                  moves ? Strings.nullToEmpty(found.group(1)) + to + rest : found.group());
            });
  }

  private Optional<Path> inside(String rest) {
    return Optional.of(Path.of(from + rest).normalize())
        .filter(
            path ->
                path.startsWith(from)
                    && !(path.startsWith(to) && !from.startsWith(to))
                    && !(path.startsWith(store) && !from.startsWith(store)))
        .map(from::relativize);
  }
}
