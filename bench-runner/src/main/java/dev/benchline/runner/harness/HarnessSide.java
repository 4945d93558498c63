package dev.benchline.runner.harness;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.benchline.core.Internal;
import dev.benchline.runner.BenchmarkFailure;
import dev.benchline.runner.backend.Command;
import dev.benchline.runner.backend.Tools;
import dev.benchline.runner.backend.Variant;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** A copy of one side's files, in which a harness builds and runs. */
public interface HarnessSide {
  /** The copy of the folder that was recognised. */
  Path folder();

  /**
   * The user's own folder, for what is not copied, such as a Python environment. Nothing may be
   * written there.
   */
  Path userFolder();

  /** An empty folder for what the build makes. */
  Path buildFolder();

  /** The compiler, flags and variables that the user chose. */
  Variant variant();

  /**
   * What {@code --filter} looks for. Benchline applies it to the list, so a harness needs it only
   * to avoid work.
   */
  Optional<Pattern> filter();

  Tools tools();

  /**
   * A program that runs in {@link #folder}, with the side's variables and its own Python modules.
   */
  Command command(List<String> words) throws BenchmarkFailure;

  /** Runs a step of the build, shows its progress, and fails with the tool's own output. */
  void build(Command command) throws BenchmarkFailure;

  /** As {@link #build}, for a tool that reports on its error stream. Gives its standard output. */
  @CanIgnoreReturnValue
  String ask(Command command) throws BenchmarkFailure;

  /** The value that the first side to ask gave for this key, so that all sides do the same. */
  @Internal
  boolean agreed(String key, boolean own) throws BenchmarkFailure;

  /** Records the version of the toolchain with the results. */
  void usedVersion(String version);

  /** Says that some benchmarks are left out, and why. */
  void warn(String warning);
}
