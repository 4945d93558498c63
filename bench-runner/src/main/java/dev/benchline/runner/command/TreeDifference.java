package dev.benchline.runner.command;

import static java.util.Objects.requireNonNull;

import dev.benchline.core.file.InputPaths;
import dev.benchline.runner.build.Elf;
import dev.benchline.runner.revision.FileKinds;
import dev.benchline.runner.revision.SideTree;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The files in which two built sides differ. A process that reads none of them would do the same on
 * either side, so it need not be measured. Access times tell what was read, executables and
 * libraries included.
 */
public final class TreeDifference {
  private static final Pattern DOCUMENT =
      Pattern.compile(
          "(?i).*\\.(md|rst|adoc)|(readme|licen[cs]e|change(s|log)|notice|authors)[\\w.-]*");

  private final SideTree base;
  private final SideTree head;

  /**
   * From the top of a tree, so those of its build folder start with "..". A folder stands for its
   * list of files.
   */
  private final Set<Path> differing = new TreeSet<>();

  private final Map<Path, Boolean> sameCode = new HashMap<>();
  private boolean isTraceable = true;

  private TreeDifference(SideTree base, SideTree head) {
    this.base = base;
    this.head = head;
  }

  /** Empty where a difference could matter without being read. */
  static Optional<TreeDifference> of(SideTree base, SideTree head) {
    if (!head.keepsAccessTimes()) {
      return Optional.empty();
    }
    TreeDifference difference = new TreeDifference(base, head);
    try {
      difference.compare(Path.of("."));
      difference.compare(head.top().relativize(head.buildFolder()));
    } catch (IOException unreadable) {
      return Optional.empty();
    }
    return Optional.of(difference).filter(found -> found.isTraceable);
  }

  private void compare(Path path) throws IOException {
    Path before = base.top().resolve(path);
    Path after = head.top().resolve(path);
    if (!base.has(path) || !head.has(path)) {
      addOneSided(path, base.has(path) ? before : after);
    } else if (Files.isSymbolicLink(before) || Files.isSymbolicLink(after)) {
      isTraceable &=
          Files.isSymbolicLink(before)
              && Files.isSymbolicLink(after)
              && destination(before, base).equals(destination(after, head));
    } else if (Files.isDirectory(before) && Files.isDirectory(after)) {
      for (String name :
          Stream.of(before, after).flatMap(InputPaths::namesIn).distinct().toList()) {
        compare(path.resolve(name));
      }
    } else if (!Files.isRegularFile(before)
        || !Files.isRegularFile(after)
        || Files.isExecutable(before) != Files.isExecutable(after)) {
      isTraceable = false;
    } else if (Files.mismatch(before, after) >= 0) {
      differing.add(path);
    }
  }

  /**
   * A program can ask whether a file exists and leave no trace. Few ask that of a document, a
   * source, or what a build tool keeps for itself.
   */
  private void addOneSided(Path path, Path file) throws IOException {
    try (Stream<Path> all = Files.walk(file)) {
      for (Path inside : all.toList()) {
        Path own = path.resolve(file.relativize(inside));
        differing.add(own);
        isTraceable &=
            Files.isDirectory(inside, LinkOption.NOFOLLOW_LINKS)
                ? !InputPaths.namesIn(inside).toList().isEmpty()
                : FileKinds.isCode(own)
                    || DOCUMENT.matcher(String.valueOf(own.getFileName())).matches()
                    || own.toString().matches(".*/(\\.git|CMakeFiles|\\.cmake|target)/.*");
      }
    }
    differing.add(requireNonNull(path.getParent()));
  }

  private static String destination(Path link, SideTree tree) throws IOException {
    return Files.readSymbolicLink(link).toString().replace(slot(tree).toString(), "");
  }

  private static Path slot(SideTree tree) {
    return requireNonNull(tree.top().getParent());
  }

  /**
   * Runs something on the new side, and tells whether it read nothing that differs from the base.
   */
  public boolean isUnseenBy(Runnable onNewSide) {
    differing.forEach(head::forgetReading);
    onNewSide.run();
    return differing.stream().filter(head::wasRead).toList().stream()
        .allMatch(path -> sameCode.computeIfAbsent(path, this::isSameCode));
  }

  /** Two builds of one source differ in their paths and their build ids. */
  private boolean isSameCode(Path path) {
    Path before = base.top().resolve(path);
    Path after = head.top().resolve(path);
    return Elf.isElf(before)
        && Elf.isElf(after)
        && Elf.codeHash(before, slot(base)).equals(Elf.codeHash(after, slot(head)));
  }
}
