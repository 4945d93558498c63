package dev.benchline.runner.isolation;

import java.nio.file.Path;
import java.util.List;
import java.util.Set;

/**
 * What one side is made of.
 *
 * @param project the user's own folder, which the side stands for
 * @param tree the side's files; the project itself if the side is the working tree as it is
 * @param slot a folder in which the side may keep more
 * @param writable the folders that are really written
 * @param writesOutside true if all that it writes outside the project is really written
 */
public record SideLayout(
    Path project,
    Path tree,
    Path slot,
    UsersFiles files,
    List<Path> writable,
    boolean writesOutside) {
  /** In the slot: where builds may put what they make. */
  public static final String BUILD_FOLDER = "build";

  /** What the side has to do with the files of the project. Relative paths start from its top. */
  public interface UsersFiles {
    /** What must not show through the side's tree. */
    Set<Path> hidden();

    /** Whether a file is code that the side must not use. */
    boolean isForeign(Path path);

    /** The user's folders outside the project to which the tree has links. */
    List<Path> linkedFolders();

    List<Path> repositories();
  }

  boolean isInPlace() {
    return tree.equals(project);
  }
}
