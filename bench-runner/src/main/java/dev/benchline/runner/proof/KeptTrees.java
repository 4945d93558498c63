package dev.benchline.runner.proof;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.Sets;
import dev.benchline.core.pair.Delta;
import dev.benchline.runner.build.FileKinds;
import dev.benchline.runner.source.BuildTrees;
import dev.benchline.runner.source.Edits;
import dev.benchline.runner.source.ProjectFiles;
import dev.benchline.runner.source.SideTree;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.regex.Pattern;

/** Lets a trial build where the last one did, so that only what has changed is built again. */
final class KeptTrees implements BuildTrees {
  private static final Pattern FOLLOWED_BY_ITS_BUILD =
      Pattern.compile(".*\\.(c|cc|cpp|cxx|go|rs|py)");

  private final Edits edits;
  private final Map<String, SideTree> trees = new HashMap<>();
  private Set<Delta> undone = Set.of();
  private List<Path> code = List.of();
  private boolean reused;

  KeptTrees(Edits edits) {
    this.edits = edits;
  }

  /** {@code sources} are all the files of the next trial. */
  void turnTo(Set<Delta> deltas, ProjectFiles sources, boolean clean) {
    undone = deltas;
    code =
        Sets.union(sources.tracked(), sources.untracked()).stream()
            .filter(FileKinds::isCode)
            .toList();
    reused = false;
    if (clean) {
      trees.clear();
    }
  }

  /** Whether the latest trial was built on top of another. */
  boolean wereReused() {
    return reused;
  }

  @Override
  public BuildTrees.Tree forBuildOf(String name, Supplier<SideTree> empty) {
    SideTree kept = trees.get(name);
    if (kept == null) {
      trees.put(name, empty.get());
      return new BuildTrees.Tree(requireNonNull(trees.get(name)), false);
    }
    // Many a makefile does not know which files use a header.
    if (!edits.undoIn(kept.top(), undone).stream()
        .allMatch(path -> FOLLOWED_BY_ITS_BUILD.matcher(path.toString()).matches())) {
      code.stream()
          .map(kept.top()::resolve)
          .filter(file -> Files.isRegularFile(file, NOFOLLOW_LINKS))
          .forEach(file -> file.toFile().setLastModified(System.currentTimeMillis()));
    }
    reused = true;
    return new BuildTrees.Tree(kept, true);
  }
}
