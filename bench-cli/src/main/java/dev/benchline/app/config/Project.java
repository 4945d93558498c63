package dev.benchline.app.config;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import com.google.common.base.Strings;
import com.google.common.base.Suppliers;
import dev.benchline.core.BenchlineException;
import dev.benchline.core.Environment;
import dev.benchline.core.git.Repository;
import dev.benchline.core.privacy.Redaction;
import dev.benchline.core.result.Machine;
import dev.benchline.core.result.Revision;
import dev.benchline.core.store.Store;
import dev.benchline.runner.source.CommandDefinition;
import dev.benchline.runner.source.Definitions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The folder that names start from, with its settings, its repository and its store. */
public final class Project {
  private final Environment environment;

  private final Path root;
  private final Config config;
  private final @Nullable Repository suiteRepository;
  private final @Nullable Repository namedRepository;
  private final Store store;
  private final Supplier<Redaction> redaction = Suppliers.memoize(this::newRedaction);
  private final @Nullable String machineName;

  private Project(
      Environment environment,
      Path suite,
      @Nullable Path repositoryFlag,
      @Nullable Path storeFlag,
      @Nullable String machineFlag) {
    this.environment = environment;
    suiteRepository = Repository.containing(suite).orElse(null);
    Optional<Path> configured =
        configuredFolder(suite)
            .or(
                () ->
                    suiteRepository == null
                        ? configuredFolder(environment.folder())
                        : Optional.empty());
    root =
        configured.orElse(suiteRepository == null ? environment.folder() : suiteRepository.root());
    config =
        configured
            .map(folder -> Config.read(folder.resolve(Config.FILE_NAME)))
            .orElse(Config.EMPTY);
    Path named = repositoryFlag == null ? config.repository() : repositoryFlag;
    namedRepository = named == null ? null : repositoryAt(environment.locate(named));
    store = new Store(environment.locate(storeFlag == null ? defaultStore() : storeFlag));
    machineName = machineFlag == null ? config.machine() : machineFlag;
  }

  /** The project that holds a file or a folder. Null stands for a setting that was not given. */
  public static Project find(
      Environment environment,
      Path member,
      @Nullable Path repository,
      @Nullable Path store,
      @Nullable String machine) {
    Path suite = environment.folder().resolve(member).normalize();
    try {
      Path folder = Files.isDirectory(suite) ? suite : requireNonNull(suite.getParent());
      return new Project(
          environment,
          Files.exists(folder) ? folder.toRealPath() : environment.folder(),
          repository,
          store,
          machine);
    } catch (IOException e) {
      throw BenchlineException.about(suite, e);
    }
  }

  /** Looks upwards, but not past the root of a repository. */
  private static Optional<Path> configuredFolder(Path start) {
    for (Path folder = start; folder != null; folder = folder.getParent()) {
      if (Files.isRegularFile(folder.resolve(Config.FILE_NAME))) {
        return Optional.of(folder);
      } else if (Files.exists(folder.resolve(".git"))) {
        break;
      }
    }
    return Optional.empty();
  }

  private static Repository repositoryAt(Path folder) {
    try {
      return Repository.containing(folder.toRealPath())
          .orElseThrow(
              () ->
                  new BenchlineException(
                      folder + ": the repository under test must be a git checkout"));
    } catch (IOException e) {
      throw BenchlineException.about(folder, e);
    }
  }

  private Path defaultStore() {
    String named = environment.variable("BENCHLINE_STORE").orElse("");
    return named.isEmpty()
        ? Repository.containing(environment.folder())
            .map(Repository::root)
            .orElse(environment.folder())
            .resolve(".benchline")
        : Path.of(named);
  }

  public Path root() {
    return root;
  }

  public Config config() {
    return config;
  }

  public Store store() {
    return store;
  }

  /** For what is recorded or published of results that were measured earlier. */
  public Redaction redaction() {
    return redaction.get();
  }

  private Redaction newRedaction() {
    Redaction made = new Redaction(environment).inProject(root, store.folder());
    config.variants().values().forEach(variant -> made.learn(variant.environment()));
    return made;
  }

  /** The repository under test. */
  public Optional<Repository> repository() {
    return namedRepository().or(() -> Optional.ofNullable(suiteRepository));
  }

  /** The repository under test, if the user named one. */
  public Optional<Repository> namedRepository() {
    return Optional.ofNullable(namedRepository);
  }

  /** The repository under test, which {@code user}, a command or a flag, cannot do without. */
  public Repository repositoryFor(String user) {
    return repository()
        .orElseThrow(
            () -> new BenchlineException(user + " needs a git repository; name one with --repo"));
  }

  /** The full id of the commit that a name stands for; failing that, the name. */
  public String revision(String name) {
    return repository().flatMap(repository -> repository.commit(name)).orElse(name);
  }

  public Revision checkedOut() {
    return repository().map(Repository::head).orElse(Revision.UNKNOWN);
  }

  /** The branch that a flag names, else the configured one; empty for the default branch. */
  public String branch(@Nullable String flag) {
    return Strings.nullToEmpty(flag == null ? config.branch() : flag);
  }

  public Optional<String> chosenMachineName() {
    return Optional.ofNullable(machineName);
  }

  public String machineName() {
    return chosenMachineName().orElseGet(() -> Machine.current().name());
  }

  /**
   * How the working tree is built. Its commands are those that are named; all of them if nothing
   * is, or if the project's own folder is.
   */
  public Definitions definitions(List<String> typed) {
    return definitions(config, typed);
  }

  /** The same of another revision, from a copy of its file. */
  public Definitions definitionsIn(Path file, List<String> typed) {
    return definitions(Config.read(file, root.resolve(Config.FILE_NAME)), typed);
  }

  private Definitions definitions(Config of, List<String> typed) {
    boolean all = typed.isEmpty() || typed.stream().anyMatch(this::isWholeProject);
    return new Definitions(
        of.variants(),
        of.commands().stream().filter(command -> all || typed.contains(command.name())).toList(),
        of.backends(),
        of.generate(),
        of.recipe());
  }

  public boolean isWholeProject(String typed) {
    try {
      return Files.isSameFile(environment.locate(typed), root);
    } catch (IOException absent) {
      return false;
    }
  }

  /**
   * The typed paths that are no command's name; failing any, the configured ones, from the working
   * folder.
   */
  public List<String> suitePaths(List<String> typed) {
    if (!typed.isEmpty()) {
      Set<String> names = config.commands().stream().map(CommandDefinition::name).collect(toSet());
      return typed.stream().filter(path -> !names.contains(path)).toList();
    }
    return fromWorkingFolder(config.paths());
  }

  /** Paths that start from the root, as the user would type them. */
  public List<String> fromWorkingFolder(List<String> paths) {
    return paths.stream()
        .map(path -> environment.folder().relativize(root.resolve(path)).toString())
        .map(path -> path.isEmpty() ? "." : path)
        .toList();
  }
}
