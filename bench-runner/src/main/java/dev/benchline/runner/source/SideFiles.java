package dev.benchline.runner.source;

import static com.google.common.base.Preconditions.checkState;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.Streams;
import com.google.common.graph.Traverser;
import dev.benchline.core.BenchlineException;
import dev.benchline.core.Words;
import dev.benchline.core.result.Outcome;
import dev.benchline.runner.BenchmarkFailure;
import dev.benchline.runner.backend.Command;
import dev.benchline.runner.backend.Variant;
import dev.benchline.runner.backend.python.OwnModules;
import dev.benchline.runner.build.Elf;
import dev.benchline.runner.build.JobContext;
import dev.benchline.runner.exec.Isolation;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Where the files of one side are.
 *
 * @param top the folder that holds them all
 * @param root the project's root in there
 * @param origin the user's own files that they stand for: the working tree, or the folder of {@code
 *     dir=}
 * @param project the root of the user's project
 * @param start the user's folder from which typed paths are looked up
 * @param job starts processes in the side's isolation, once it has one
 */
public record SideFiles(
    Path top, Path root, ProjectFiles origin, Path project, Path start, JobContext job) {
  private static final String REMEDY =
      "A side is not built from code that git ignores, or from what an earlier build made. In benchline.toml, make it with \"generate\" or the command's \"build\"; or list it under \"shared\" if it is the same for every side";

  /** True if they are the user's own, to which nothing may be written. */
  public boolean isInPlace() {
    return top.equals(origin.top());
  }

  public SideTree tree() {
    checkState(!isInPlace());
    return new SideTree(top, origin.top(), job);
  }

  /** The same side in another tree. */
  SideFiles in(SideTree other) {
    Path otherRoot = other.top().resolve(top.relativize(root));
    job.redaction().rename(other.top(), root.relativize(top));
    job.redaction().rename(otherRoot, Path.of(""));
    return new SideFiles(other.top(), otherRoot, origin, project, start, job.outside());
  }

  SideFiles in(Isolation isolation) {
    return new SideFiles(top, root, origin, project, start, job.in(isolation));
  }

  /** Whether the side's processes find something at this path from the top. */
  public boolean sees(Path path) {
    return Files.exists(job.locate(top.resolve(path)));
  }

  /**
   * The hashes of the executables and shared libraries that a build has left in this tree, beside
   * it, or in the layers of its view. CMake compiles probes of its own, which do not count.
   */
  public List<String> hashCodeMade() {
    Path slot = requireNonNull(top.getParent());
    return Streams.stream(Traverser.forTree(SideFiles::children).depthFirstPreOrder(slot))
        .filter(file -> !Files.isSymbolicLink(file) && Files.isExecutable(file))
        .filter(file -> !origin.tracked().contains(top.relativize(file)) && Elf.isElf(file))
        .map(file -> Elf.codeHash(file, slot))
        .sorted()
        .toList();
  }

  /** A layer has folders that cannot be read. */
  private static List<Path> children(Path folder) {
    File[] files =
        Files.isSymbolicLink(folder) || folder.endsWith("CMakeFiles")
            ? null
            : folder.toFile().listFiles();
    return files == null ? List.of() : Stream.of(files).map(File::toPath).toList();
  }

  /** The files as git sees them here, for copying. */
  public ProjectFiles listing() {
    return isInPlace() ? origin : new ProjectFiles(top, job);
  }

  public Path userRoot() {
    return origin.top().resolve(top.relativize(root));
  }

  public Relocation relocation() {
    return new Relocation(origin.top(), top, false, job);
  }

  /** The place of a path that the user typed. */
  public Path locate(String typed) {
    Path path = start.resolve(typed);
    return isInPlace()
        ? path
        : relocation().of(Files.exists(path) ? realPath(path) : path.normalize());
  }

  /**
   * A folder given with {@code dir=} also stands for the project, wherever it has the same path.
   */
  Variant relocated(Variant variant) {
    Variant moved = relocation().of(new Relocation(project, userRoot(), true, job).of(variant));
    Map<String, String> variables = new HashMap<>(moved.environment());
    variables.replaceAll((name, value) -> Relocation.namesAProgram(name) ? tool(value) : value);
    return moved.withCompiler(tool(moved.compiler())).withEnvironment(variables);
  }

  /**
   * A program that was named by its path need not be the side's own, as a compiler in an ignored
   * folder is not.
   */
  public String tool(String program) {
    return !program.startsWith(origin.top() + "/") || Files.exists(job.locate(Path.of(program)))
        ? program
        : job.isolation().reach(Path.of(program)).toString();
  }

  /**
   * The command as this side's: in its counterpart of the working folder, and with its own Python
   * modules.
   */
  public Command own(Command command, Variant given) throws BenchmarkFailure {
    Path asked = job.environment().folder().resolve(command.folder());
    Path folder =
        asked.startsWith(top) ? asked : relocation().of(userRoot().equals(project) ? asked : start);
    String ownFolders = relocation().of(given.environment().getOrDefault("PYTHONPATH", ""));
    return command
        .in(Files.isDirectory(folder) ? folder : root)
        .with(
            OwnModules.variables(
                top,
                root,
                origin.top(),
                ownFolders,
                command
                    .environment()
                    .getOrDefault(
                        "PYTHONPATH", job.environment().variable("PYTHONPATH").orElse("")),
                job));
  }

  /**
   * Fails if the variant names something that only the user's tree has, since it was ignored or
   * built there. Using that would measure other code than this side's.
   */
  public void requireNamedBy(Variant given) throws BenchmarkFailure {
    Optional<Path> lacking =
        Streams.concat(
                given.flags().stream(),
                given.environment().values().stream(),
                given.serverOptions().stream())
            .flatMap(relocation()::mentionedIn)
            .filter(
                path ->
                    Files.exists(origin.top().resolve(path))
                        && origin.leftOut().stream().anyMatch(path::startsWith)
                        && !sees(path))
            .findFirst();
    if (lacking.isPresent()) {
      throw new BenchmarkFailure(
          Outcome.Cause.COMPILE, "this side has no " + lacking.get() + ". " + REMEDY);
    }
  }

  /** Adds to a failure which of the files that it names were left out of this side. */
  public BenchmarkFailure explained(BenchmarkFailure failure) {
    String message = failure.outcome().message();
    List<String> named =
        origin.leftOut().stream()
            .filter(path -> mentions(message, path) && !sees(path))
            .map(Path::toString)
            .toList();
    return named.isEmpty()
        ? failure
        : new BenchmarkFailure(
            failure.outcome().cause(),
            message + "\nThis side has no " + Words.list(named) + ". " + REMEDY);
  }

  private static boolean mentions(String message, Path path) {
    String name = String.valueOf(path.getFileName());
    return Stream.of(name, name.replaceFirst("^lib(.*)\\.(a|so)$", "-l$1"))
        .anyMatch(
            word ->
                Pattern.compile("(?<![\\w.-])" + Pattern.quote(word) + "(?![\\w-]|\\.\\w| command)")
                    .matcher(message)
                    .find());
  }

  public static Path realPath(Path path) {
    try {
      return path.toRealPath();
    } catch (IOException e) {
      throw BenchlineException.about(path, e);
    }
  }
}
