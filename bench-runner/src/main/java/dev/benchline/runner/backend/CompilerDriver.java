package dev.benchline.runner.backend;

import dev.benchline.core.Internal;
import dev.benchline.core.Program;
import dev.benchline.core.capture.CompilerCapture;
import dev.benchline.runner.BenchmarkFailure;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** A backend set up for one variant. Its methods may be called from several threads. */
public interface CompilerDriver {
  /**
   * What decides the compiler's output, besides the sources. Builds are cached under it.
   *
   * @param hash of the compiler's content, never of its path alone
   * @param environment the variables that affect the build
   */
  record Identity(
      String version, String hash, List<String> flags, Map<String, String> environment) {}

  /**
   * Finds the toolchain.
   *
   * @throws BenchmarkFailure if it is missing, with the remedy
   */
  Identity identify() throws BenchmarkFailure;

  /** Every file that the program's build reads, the program included. */
  default Set<Path> sources(Program program) throws BenchmarkFailure {
    return Set.of(program.file());
  }

  /**
   * False if the build may read more than {@link #identify} and these {@link #sources} cover. The
   * program is then built again in each job.
   */
  default boolean isCacheable(Set<Path> sources) throws BenchmarkFailure {
    return true;
  }

  /**
   * True if a program of these {@link #sources} may open files while it runs. It then has no
   * fingerprint.
   */
  default boolean opensFiles(Set<Path> sources) {
    return false;
  }

  /** Builds {@link Compilation#artifact}, and writes nothing beside the sources. */
  void compile(Compilation compilation) throws BenchmarkFailure, IOException;

  /**
   * Compiles the program so as to leave one part of a capture. It leaves nothing for a part that
   * the compiler cannot show.
   */
  default void inspect(CompilerCapture.Part part, Inspection inspection)
      throws BenchmarkFailure, IOException {}

  /** The command that starts the server, before the user's options. */
  Command server(Path artifact, Program program) throws BenchmarkFailure;

  /**
   * The flags that add debug information and leave the code as it is. With them, an explanation has
   * lines.
   */
  default List<String> debugFlags() {
    return List.of();
  }

  /** The server options that make {@code report} list events. */
  default List<String> profilingOptions() {
    return List.of("--profile");
  }

  /** The variant whose results {@code auto output} stands for, if there is one. */
  default Optional<Variant> reference() {
    return Optional.empty();
  }

  /** Whose passes a proof can switch off. */
  @Internal
  enum Optimiser {
    NONE,
    C_COMPILER,
    XLA
  }

  @Internal
  default Optimiser optimiser() {
    return Optimiser.NONE;
  }

  /** True if its servers time a call by the device's own clock. */
  default boolean timesOnDevice() {
    return false;
  }

  /** A hash of an artifact, without what differs between two builds of the same code. */
  default String artifactHash(Path artifact, Tools tools) {
    return tools.hash(artifact);
  }

  /** True if {@code restore} reads text. Other servers only ever get binary values. */
  default boolean readsText() {
    return false;
  }

  /**
   * A hash of all that runs besides the artifact, such as its libraries. A backend that cannot know
   * gives none, and is then measured even where nothing seems to have changed.
   */
  default Optional<String> runtimeHash(Path artifact) throws BenchmarkFailure {
    return Optional.empty();
  }

  /** The name of the device that {@code server} would use; empty if it uses none. */
  default String device(Command server) throws BenchmarkFailure {
    return "";
  }

  /**
   * For {@code doctor}: the device that this backend would use, found without building a program.
   *
   * @throws BenchmarkFailure if the device, or anything else that its programs need, is missing
   */
  default String findDevice() throws BenchmarkFailure {
    return "";
  }

  /**
   * True if a call runs on one core, so that the server may be pinned to it. It is asked only of a
   * backend whose servers do not report their threads.
   */
  default boolean isSingleThreaded(Program program) {
    return false;
  }
}
