package dev.benchline.runner.command;

import static java.util.Objects.requireNonNull;

import com.google.common.base.CharMatcher;
import com.google.common.collect.Maps;
import dev.benchline.core.BenchlineException;
import dev.benchline.core.Hashes;
import dev.benchline.runner.BenchmarkFailure;
import dev.benchline.runner.backend.Variant;
import dev.benchline.runner.build.Elf;
import dev.benchline.runner.build.Once;
import dev.benchline.runner.plan.Checkout;
import dev.benchline.runner.plan.CommandDefinition;
import dev.benchline.runner.plan.Definitions;
import dev.benchline.runner.plan.LentFiles;
import dev.benchline.runner.plan.ProjectShell;
import dev.benchline.runner.plan.SideFiles;
import dev.benchline.runner.plan.SuiteSettings;
import dev.benchline.runner.revision.FileKinds;
import dev.benchline.runner.revision.SideTree;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * The build of an external command, from clean sources in a tree of its own. Nothing says what a
 * project's build reads, so none is ever reused.
 */
public final class CommandBuild {
  private final CommandDefinition command;
  private final Variant variant;
  private final Checkout checkout;
  private final SuiteSettings suite;
  private SideTree tree;
  private final Once<Variant, ProjectShell> shell = new Once<>();
  private List<String> codeHashes = List.of();
  private String inputHash = "";
  private boolean isNew;

  CommandBuild(CommandDefinition command, Variant variant, Checkout checkout, SuiteSettings suite) {
    this.command = command;
    this.variant = variant;
    this.checkout = checkout;
    this.suite = suite;
    this.tree = SideTree.empty(checkout.files().job());
  }

  /** Builds it, the first time, and gives the shell in which to run it. */
  ProjectShell get() throws BenchmarkFailure {
    return shell.get(variant, this::build);
  }

  /** With no build, a command of the working tree runs whatever the user has built there. */
  private boolean runsUsersBuild() {
    return command.build().isBlank()
        && !checkout.generates()
        && (checkout.files().isInPlace() || (checkout.isVaried() && checkout.isWorkingTree()));
  }

  private boolean runsInPlace() {
    return runsUsersBuild() && checkout.use() == Checkout.Use.ALONE;
  }

  private ProjectShell build() throws BenchmarkFailure {
    checkout.requireBuildable();
    if (runsInPlace()) {
      hashInput(new LentFiles(checkout.files(), suite));
      return new ProjectShell(checkout.files(), variant, tree.buildFolder());
    }
    SideFiles files = checkout.filesToBuild(command.name(), () -> tree);
    tree = files.tree();
    ProjectShell own = new ProjectShell(files, variant, tree.buildFolder());
    LentFiles lent = new LentFiles(files, suite);
    boolean isBorrowed =
        checkout.use() == Checkout.Use.COMPARED
            && !checkout.files().isInPlace()
            && !command.isTyped()
            && !checkout.defines(command);
    if (!checkout.isVaried()) {
      lent.lendToBuild(command, isBorrowed);
    }
    // A revision from before benchline.toml lacks every command, and yet may simply be broken.
    isNew =
        isBorrowed
            && (lent.hasLent()
                || Files.exists(checkout.files().root().resolve(Definitions.FILE_NAME)));
    hashInput(lent);
    checkout.generate(own);
    if (!command.build().isBlank()) {
      own.build(command.build(), "the build command", suite.compileTimeout());
      codeHashes = hashCodeMade(files);
    }
    lent.lendToRun(command, runsUsersBuild());
    tree.copyData(files.origin(), runsUsersBuild());
    files.requireNamedBy(variant);
    return own;
  }

  private void hashInput(LentFiles files) {
    inputHash =
        Hashes.of(
            CharMatcher.whitespace()
                .trimAndCollapseFrom(command.run().replace(suite.root().toString(), "."), ' '),
            files.dataNamed(command.run()).map(checkout.files().job()::hash).toList());
  }

  SideTree tree() {
    return tree;
  }

  /** Of the line that runs it, and of the data that this names. Known once it is built. */
  String inputHash() {
    return inputHash;
  }

  /**
   * True if its side's revision does not have this benchmark. Known once its build has been tried.
   */
  public boolean isNew() {
    return isNew;
  }

  /** CMake compiles probes of its own with the flags, whatever the project does with them. */
  private List<String> hashCodeMade(SideFiles files) {
    Path folder = requireNonNull(tree.top().getParent());
    if (checkout.use() != Checkout.Use.COMPARED) {
      return List.of();
    }
    try (Stream<Path> all = Files.walk(folder)) {
      return all.filter(
              file ->
                  !file.toString().contains("/CMakeFiles/")
                      && !files.origin().tracked().contains(tree.top().relativize(file)))
          .filter(file -> !Files.isSymbolicLink(file) && Elf.isElf(file))
          .map(file -> Elf.codeHash(file, folder))
          .sorted()
          .toList();
    } catch (IOException e) {
      throw BenchlineException.about(folder, e);
    }
  }

  /**
   * True if the two were given different flags or compilers, and still made the same machine code.
   */
  public boolean ignoredItsFlagsBeside(CommandBuild other) {
    return !codeHashes.isEmpty()
        && codeHashes.equals(other.codeHashes)
        && !steering().equals(other.steering());
  }

  private Map<String, String> steering() {
    return Maps.filterKeys(
        ProjectShell.variables(variant), name -> name.matches("\\w*FLAGS|CC|CXX"));
  }

  /** The files that git neither tracks nor ignores, and that it may have used so far. */
  public Stream<Path> untrackedInputs() {
    Set<Path> untracked = checkout.files().origin().untracked();
    Stream<Path> named =
        new LentFiles(checkout.files(), suite)
            .named(command.build() + "\n" + command.run())
            .filter(untracked::contains);
    Predicate<Path> used =
        !runsInPlace() && tree.keepsAccessTimes() ? tree::wasRead : FileKinds::isCode;
    return Stream.concat(named, untracked.stream().filter(used));
  }
}
