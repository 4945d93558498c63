package dev.benchline.runner.source;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Maps;
import dev.benchline.core.ShellWords;
import dev.benchline.core.result.Outcome;
import dev.benchline.core.result.Toolchain;
import dev.benchline.runner.BenchmarkFailure;
import dev.benchline.runner.backend.Command;
import dev.benchline.runner.backend.NativeCode;
import dev.benchline.runner.backend.Variant;
import dev.benchline.runner.wrapper.CompilerWrapper;
import dev.benchline.runner.wrapper.Delivery;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.regex.Pattern;

/** Runs a project's own shell commands in one side's tree, under one variant. */
public record ProjectShell(SideFiles files, Variant given, Path buildFolder) {
  /**
   * Makes the shell wait for its background jobs, and fail if one of them does. A job that the
   * script itself stopped with a signal has not failed.
   */
  private static final String AWAITING_JOBS =
      "trap 'status=$?; set +eu; [ $status != 0 ] || { jobs -p >\"$BENCHLINE_BUILD/.jobs\"; for job in $(cat \"$BENCHLINE_BUILD/.jobs\") $!; do"
          + " wait $job 2>/dev/null; ended=$?; case $ended in 0|127|129|130|137|141|143) ;; *) status=$ended; echo \"this was in a job that the command left in the background, as sh also does with &>\" >&2; break;; esac;"
          + " done; }; exit $status' EXIT; ";

  private static final ImmutableList<String> INHERITED =
      ImmutableList.of(
          "CC", "CXX", "CFLAGS", "CXXFLAGS", "CPPFLAGS", "LDFLAGS", "RUSTFLAGS", "GOFLAGS");

  private static final Pattern BACKGROUND = Pattern.compile("(?<![&<>])&(?!&)");
  private static final ImmutableList<String> C_FLAGS = ImmutableList.of("CFLAGS", "CXXFLAGS");

  /** A script that names the flags puts them where it wants them, which need be no C compiler. */
  private static final Pattern PLACES_THE_FLAGS =
      Pattern.compile("\\$\\{?([@*]|(BENCHLINE_|C|CXX)FLAGS\\b)");

  /**
   * What the user gave goes where Make, CMake and Meson look for it. Nothing else does, since a
   * variable that is set replaces a project's own defaults.
   */
  public static Map<String, String> variables(Variant variant) {
    Map<String, String> variables = new TreeMap<>(variant.environment());
    variables.putAll(variant.parameters());
    if (!variant.flags().isEmpty()) {
      for (String name : C_FLAGS) {
        variables.put(
            name,
            (variant.variable(name).orElse("") + " " + ShellWords.join(variant.flags())).strip());
      }
    }
    String compiler =
        variant.compiler().contains("/")
            ? variant.inherited().folder().resolve(variant.compiler()).toString()
            : variant.compiler();
    if (!compiler.isEmpty()) {
      variables.put("CC", NativeCode.compilerFor(false, compiler));
      variables.put("CXX", NativeCode.compilerFor(true, compiler));
    }
    variables.put("BENCHLINE_FLAGS", String.join(" ", variant.flags()));
    variables.put("BENCHLINE_COMPILER", compiler);
    return variables;
  }

  /** What a run records of a build that the project's own tools make. */
  public static Toolchain toolchain(String backend, String version, Variant variant) {
    Map<String, String> environment = variant.variables(INHERITED);
    environment.putAll(Maps.filterKeys(variables(variant), name -> !name.startsWith("BENCHLINE_")));
    return new Toolchain(
        backend,
        variant.name(),
        version,
        "",
        variant.flags(),
        variant.serverOptions(),
        environment,
        "");
  }

  /** Whether a build's script leaves it to the wrapper to bring the flags to its compilers. */
  public static boolean takesCFlags(String script) {
    return !PLACES_THE_FLAGS.matcher(script).find();
  }

  /**
   * Runs a step of the build, whose arguments are the flags.
   *
   * @param hasCFlags false if the flags may be for another tool than a C compiler
   */
  public void build(String script, String name, Duration limit, boolean hasCFlags)
      throws BenchmarkFailure {
    try {
      Command step = compiling(command(script, Variant::flags), hasCFlags && takesCFlags(script));
      files.job().processes().build(step, limit, name).require(Outcome.Cause.COMPILE, name);
    } catch (BenchmarkFailure e) {
      throw files.explained(e);
    }
  }

  /**
   * A step of the build, with the wrapper in front of its compilers.
   *
   * @param deliversFlags true if the flags are for the C and C++ compilers. They then come after
   *     the project's own, and not in {@code CFLAGS}
   */
  public Command compiling(Command step, boolean deliversFlags) {
    Variant variant = variant();
    Map<String, String> variables = new HashMap<>(step.environment());
    if (deliversFlags) {
      Map<String, String> withFlags = variables(variant);
      for (String name : C_FLAGS) {
        if (Objects.equals(variables.get(name), withFlags.get(name))) {
          variables.compute(name, (unused, value) -> variant.environment().get(name));
        }
      }
    }
    return wrapper()
        .around(
            new Command(step.words(), step.folder(), variables),
            Delivery.of(variant, deliversFlags, files.job()));
  }

  public CompilerWrapper wrapper() {
    return new CompilerWrapper(buildFolder.resolveSibling("wrapper"), files.job());
  }

  /** What a reader should know once the build has succeeded. */
  public Set<String> warnings() {
    return !(given.flags().isEmpty() && given.compiler().isEmpty()) && wrapper().wasBypassed()
        ? Set.of(
            "the build ignored the flags or the compiler: it started no C or C++ compiler that Benchline could reach. Let it find the compiler on PATH or in CC and CXX, or pass on $BENCHLINE_FLAGS")
        : Set.of();
  }

  public Command command(String script, Function<Variant, List<String>> arguments)
      throws BenchmarkFailure {
    return command(
        Command.shell(
                (BACKGROUND.matcher(script).find() ? AWAITING_JOBS : "")
                    + (files.job().isolation().isAtTheProjectsPath()
                        ? script
                        : files.relocation().ofScript(script)),
                Map.of())
            .then(arguments.apply(variant()))
            .words(),
        files.root());
  }

  /** A program with no shell, in a folder of the side. */
  public Command command(List<String> words, Path folder) throws BenchmarkFailure {
    return files.own(
        new Command(words, folder, variables(variant()))
            .with(Map.of("BENCHLINE_BUILD", buildFolder.toString(), "PWD", folder.toString())),
        given);
  }

  /** With this side's paths. */
  public Variant variant() {
    return files.relocated(given);
  }
}
