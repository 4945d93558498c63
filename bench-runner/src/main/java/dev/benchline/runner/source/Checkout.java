package dev.benchline.runner.source;

import static com.google.common.collect.ImmutableSet.toImmutableSet;
import static java.util.Objects.requireNonNull;

import com.google.common.base.Strings;
import com.google.common.base.Suppliers;
import com.google.common.collect.Range;
import dev.benchline.core.BenchlineException;
import dev.benchline.core.Program;
import dev.benchline.core.git.Repository;
import dev.benchline.core.result.Revision;
import dev.benchline.runner.BenchmarkFailure;
import dev.benchline.runner.backend.Backends;
import dev.benchline.runner.backend.Variant;
import dev.benchline.runner.build.Attempt;
import dev.benchline.runner.build.FileKinds;
import dev.benchline.runner.build.JobContext;
import dev.benchline.runner.exec.Isolation;
import dev.benchline.runner.exec.Locks;
import dev.benchline.runner.isolation.Isolator;
import dev.benchline.runner.isolation.SideLayout;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One side's files, how it is built, and its compiler if that had to be built. */
public final class Checkout {
  /** What a job does with a checkout. */
  public enum Use {
    /** It is measured by itself. */
    ALONE,
    /** It is measured, and also paired with an anchor; or it is that anchor. */
    ANCHORED,
    /** It is a side of a comparison. */
    COMPARED
  }

  /** What builds in a tree. */
  public enum Builder {
    KERNEL,
    COMMAND,
    HARNESS,
    /** Nothing does: it runs what the user has built in the working tree. */
    USER
  }

  private final Checkouts owner;
  private final SuiteOptions suite;
  private final boolean isWorkingTree;
  private final SideFiles files;
  private final Revision revision;
  private final Definitions own;
  private final Definitions definitions;
  private final List<Variant> variants;
  private final @Nullable BenchmarkFailure failure;
  private final Map<Variant, Setup> setups = new HashMap<>();
  private final Queue<Isolation> isolations = new ConcurrentLinkedQueue<>();
  private final Supplier<SideFiles> kernelFiles = Suppliers.memoize(this::isolateKernels);

  /** The latest tree of each build, by its name. */
  private final Map<String, SideFiles> builtTrees = new ConcurrentHashMap<>();

  /** By the top of a tree. */
  private final Map<Path, Set<Path>> lent = new ConcurrentHashMap<>();

  private long madeAtMillis = System.currentTimeMillis();
  private Set<Path> lentKernels = Set.of();
  private @Nullable BuildTrees trialTrees;

  /**
   * @param own what its own revision defines
   * @param failure why nothing of it can be built, if so
   */
  Checkout(
      Checkouts owner,
      boolean isWorkingTree,
      SideFiles files,
      Revision revision,
      Definitions own,
      List<Variant> variants,
      @Nullable BenchmarkFailure failure) {
    this.owner = owner;
    this.suite = owner.suite;
    this.isWorkingTree = isWorkingTree;
    this.files = files;
    this.revision = revision;
    this.own = own;
    this.definitions = own.or(suite.definitions);
    this.variants = variants;
    this.failure = failure;
  }

  /** This side with other files, whose own definitions count if {@code redefined}. */
  public Checkout asTrial(
      SideFiles otherFiles,
      boolean redefined,
      Variant variant,
      @Nullable BenchmarkFailure otherFailure,
      BuildTrees trees) {
    Path file = otherFiles.root().resolve(Definitions.FILE_NAME);
    Attempt<Definitions> read =
        Attempt.of(
            () ->
                !redefined
                    ? own
                    : Files.isRegularFile(file)
                        ? suite.definitionsReader.apply(file)
                        : Definitions.NONE);
    Checkout trial =
        new Checkout(
            owner,
            isWorkingTree,
            otherFiles,
            revision,
            read.ifSucceeded().orElse(own),
            List.of(variant),
            otherFailure == null ? read.failure() : otherFailure);
    trial.lentKernels = lentKernels;
    trial.trialTrees = trees;
    return trial;
  }

  /** This side, to be built once more under another variant. */
  public Checkout under(Variant variant) {
    Checkout again =
        new Checkout(owner, isWorkingTree, files, revision, own, List.of(variant), failure);
    again.lentKernels = lentKernels;
    again.madeAtMillis = madeAtMillis;
    return again;
  }

  /**
   * Fails if the user has gone on editing, so that another build would not be of the code that was
   * measured.
   */
  public void requireUnedited() {
    Range<Long> since = Range.openClosed(madeAtMillis, System.currentTimeMillis());
    Optional<Path> edited =
        files.origin().sources().stream()
            .filter(path -> files.isInPlace() && FileKinds.isCode(path))
            .filter(path -> since.contains(files.top().resolve(path).toFile().lastModified()))
            .findFirst();
    if (edited.isPresent()) {
      throw new BenchlineException(edited.get() + " was edited after it was measured");
    }
  }

  /** A text from one of its builds, as it would be on any side. */
  public String withoutOwnFolders(String text) {
    String plain = text;
    for (SideFiles side : builtTrees.values()) {
      plain =
          plain
              .replace(String.valueOf(side.top().getParent()), "")
              .replace(side.origin().top().toString(), "");
    }
    return plain;
  }

  /** The hashes of the executables and shared libraries that its builds have made. */
  public List<String> hashCodeMade() {
    return builtTrees.values().stream()
        .flatMap(side -> side.hashCodeMade().stream())
        .sorted()
        .toList();
  }

  /** A trial of a proof lacks a file on purpose, so nothing is lent to it. */
  public boolean isTrial() {
    return trialTrees != null;
  }

  /** The side's files in a tree of their own, for one build, and kept apart from all others. */
  public SideFiles filesToBuild(String name, Builder builder) {
    Supplier<SideTree> empty =
        () ->
            SideTree.in(
                builder == Builder.HARNESS && !isolator().hasViews()
                    ? owner.folders.outside()
                    : owner.folders.inStore(),
                files.origin().top(),
                job());
    BuildTrees.Tree given =
        trialTrees == null
            ? new BuildTrees.Tree(empty.get(), false)
            : trialTrees.forBuildOf(name, empty);
    SideFiles side =
        isolated(given.isFilled() ? files.in(given.tree()) : copyInto(given.tree()), builder);
    if (builder != Builder.USER) {
      builtTrees.put(name, side);
    }
    return side;
  }

  private SideFiles isolated(SideFiles side, Builder builder) {
    List<Path> writable = suite.writableFolders(side);
    BorrowedFiles borrowed = new BorrowedFiles(side, suite, builder);
    if (!side.isInPlace()) {
      borrowed.provide(isolator().hasViews(), writable);
    }
    Path slot = side.isInPlace() ? owner.folders.inStore() : requireNonNull(side.top().getParent());
    Isolation isolation =
        isolator()
            .isolate(
                new SideLayout(
                    side.origin().top(), side.top(), slot, borrowed, writable, isPlainRun()));
    isolations.add(isolation);
    return side.in(isolation);
  }

  private Isolator isolator() {
    return owner.isolator(files.origin().top());
  }

  private boolean isPlainRun() {
    return isWorkingTree && use() != Use.COMPARED;
  }

  /** Ends the views of its trees, which may then be changed. */
  public void closeViews() {
    isolations.forEach(Isolation::close);
  }

  /** What one of its trees lacks, or is not kept from, once it has been built. */
  public Set<String> warnings(SideFiles side) {
    return Stream.concat(
            isolator().warning().stream(),
            side.origin()
                .ignoredFiles()
                .warnings(side, suite.sharedPaths(side), isolator().hasViews()))
        .collect(toImmutableSet());
  }

  /** A fresh copy of this side's sources, with nothing that was built from them. */
  public SideFiles copy() {
    return copyOf(files);
  }

  /**
   * Its sources as they were measured: a copy, if its builds were lent files of the working tree.
   */
  public SideFiles asMeasured() {
    List<Path> paths =
        builtTrees.values().stream()
            .flatMap(tree -> lent.getOrDefault(tree.top(), Set.of()).stream())
            .toList();
    if (paths.isEmpty()) {
      return files;
    }
    SideFiles copy = copy();
    paths.forEach(path -> copy.tree().copy(files.origin().top(), path));
    return copy;
  }

  /**
   * Says of a path from the top that no build and no run has read it, where the file system tells.
   */
  public Predicate<Path> unreadFiles() {
    List<SideTree> trees = builtTrees.values().stream().map(SideFiles::tree).toList();
    boolean isKnown = !trees.isEmpty() && trees.stream().allMatch(SideTree::keepsAccessTimes);
    return path ->
        isKnown && trees.stream().noneMatch(tree -> !tree.has(path) || tree.wasRead(path));
  }

  public SideTree emptyTree() {
    return SideTree.in(owner.folders.inStore(), files.origin().top(), job());
  }

  /** For these files, which are this side's or a copy of them. */
  public BenchmarkOverlay overlayOn(SideFiles tree) {
    return new BenchmarkOverlay(
        tree,
        suite,
        takesBenchmarks(),
        lent.computeIfAbsent(tree.top(), unused -> new TreeSet<>()));
  }

  /** Whether it is a revision that gets the working tree's benchmarks. */
  public boolean takesBenchmarks() {
    return !files.isInPlace() && !isTrial() && (use() == Use.COMPARED || suite.sameSuite);
  }

  void lendKernels(Backends backends) {
    BenchmarkOverlay overlay = overlayOn(files);
    overlay.lendKernels(backends);
    lentKernels = overlay.lent();
  }

  /**
   * Whether no build could tell the two apart: they have one commit, and every file is the same.
   */
  public boolean hasTheFilesOf(Checkout other) {
    if (isTrial()
        || other.isTrial()
        || !files.userRoot().equals(other.files.userRoot())
        || !revision.id().equals(other.revision.id())
        || revision.dirty() != other.revision.dirty()) {
      return false;
    } else if (files.top().equals(other.files.top())) {
      return true;
    }
    Set<Path> paths = files.listing().sources();
    return paths.equals(other.files.listing().sources())
        && paths.stream()
            .allMatch(
                path ->
                    FileState.areSame(files.top().resolve(path), other.files.top().resolve(path)));
  }

  public SideFiles files() {
    return files;
  }

  public JobContext job() {
    return files.job();
  }

  public SuiteOptions suite() {
    return suite;
  }

  public Revision revision() {
    return revision;
  }

  public Definitions definitions() {
    return definitions;
  }

  /** True unless a revision was asked for. */
  public boolean isWorkingTree() {
    return isWorkingTree;
  }

  public Use use() {
    return owner.use;
  }

  /** With their paths as the user wrote them. */
  public List<Variant> variants() {
    return variants;
  }

  public boolean defines(CommandDefinition command) {
    return own.commands().stream().anyMatch(one -> one.name().equals(command.name()));
  }

  public boolean isLent(Program program, Setup setup) {
    return lentKernels.contains(setup.files().top().relativize(program.file()));
  }

  /**
   * Whether this is a revision that does not have the program, which so came from the working tree.
   */
  public boolean lacks(Program program) {
    return !isWorkingTree
        && Repository.containing(files.userRoot())
            .filter(repository -> repository.commit(revision.id()).isPresent())
            .filter(
                repository ->
                    !repository.has(
                        revision.id(),
                        repository.root().relativize(files.userRoot().resolve(program.name()))))
            .isPresent();
  }

  public void requireBuildable() throws BenchmarkFailure {
    if (failure != null) {
      throw failure;
    }
  }

  /** Generated files may depend on the variant, so each then gets a tree of its own. */
  public Setup setup(Variant given) {
    return setups.computeIfAbsent(
        given,
        unused -> {
          Attempt<SideFiles> ready =
              Attempt.of(
                  () -> {
                    requireBuildable();
                    return generates() ? generated(given) : kernelFiles.get();
                  });
          SideFiles used = ready.ifSucceeded().orElse(files);
          return new Setup(given, used.relocated(given), used, ready.failure());
        });
  }

  public boolean generates() {
    return !Strings.nullToEmpty(definitions.generate()).isBlank();
  }

  /**
   * Compiling a kernel writes no file beside it, so the working tree and a trial's need no copy.
   */
  private SideFiles isolateKernels() {
    return files.isInPlace() && isPlainRun()
        ? files
        : isolated(files.isInPlace() || isTrial() ? files : copyForKernels(), Builder.KERNEL);
  }

  private SideFiles copyForKernels() {
    SideFiles copy = copy();
    lentKernels.forEach(path -> copy.tree().copy(files.top(), path));
    return copy;
  }

  private SideFiles generated(Variant given) throws BenchmarkFailure {
    SideFiles copy = isolated(copyForKernels(), Builder.KERNEL);
    try (Locks.Held building = job().machineLock().forBuilding()) {
      generate(new ProjectShell(copy, given, copy.tree().buildFolder()), false);
    }
    return copy;
  }

  /** A fresh copy of other sources, such as those of {@link #asMeasured}. */
  public SideFiles copyOf(SideFiles sources) {
    SideTree tree = emptyTree();
    tree.copyAll(sources.listing());
    return files.in(tree);
  }

  private SideFiles copyInto(SideTree tree) {
    tree.copyAll(files.listing());
    return files.in(tree);
  }

  /** See {@link ProjectShell#build}. */
  public void generate(ProjectShell shell, boolean hasCFlags) throws BenchmarkFailure {
    if (generates()) {
      shell.build(
          requireNonNull(definitions.generate()),
          "the generate command",
          suite.compileTimeout,
          hasCFlags);
    }
  }
}
