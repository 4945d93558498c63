package dev.benchline.runner.isolation;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.Maps;
import com.sun.security.auth.module.UnixSystem;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Turns Benchline's own paths of a side into those that the side's processes see, and back. Every
 * side sees the same paths.
 */
final class ViewPaths {
  /** Holds the folders below, in the view alone. */
  static final Path OWN = Path.of("/tmp/.benchline-" + new UnixSystem().getUid());

  static final Path BUILD = OWN.resolve("build");
  static final Path STORE = OWN.resolve("store");

  /** The user's own project, read-only, for the inputs that a side takes from there. */
  static final Path USERS = OWN.resolve("working-tree");

  private static final Pattern ROOT_OF_A_VIEW = Pattern.compile("/proc/\\d+/root(?=/)");

  private final SideLayout side;
  private final Path store;
  private final Path buildFolder;
  private final Pattern printedPath;

  ViewPaths(SideLayout side, Path store) {
    this.side = side;
    this.store = store;
    this.buildFolder = side.slot().resolve(SideLayout.BUILD_FOLDER);
    this.printedPath =
        Pattern.compile(
            Stream.concat(
                    linksToTheStore().keySet().stream(), Stream.of(BUILD, STORE, side.project()))
                .map(path -> Pattern.quote(path.toString()))
                .collect(joining("|", "(?<![\\w./-])(", ")(?![\\w.-])")));
  }

  /**
   * A store in the project is only a link there, so that a build that cleans its folder, or a
   * benchmark that walks it, does not reach history and the other side. A store that is the project
   * itself has a link for each folder that a job uses.
   */
  Map<Path, Path> linksToTheStore() {
    return Maps.toMap(
        store.equals(side.project())
            ? List.of(store.resolve("cache"), store.resolve("work"))
            : store.startsWith(side.project()) ? List.of(store) : List.<Path>of(),
        link -> STORE.resolve(store.relativize(link)));
  }

  String inside(String text) {
    return ROOT_OF_A_VIEW
        .matcher(text)
        .replaceAll("")
        .replace(side.tree().toString(), side.project().toString())
        .replace(buildFolder.toString(), BUILD.toString());
  }

  Path inside(Path path) {
    return Path.of(inside(path.toString()));
  }

  Path reach(Path file) {
    boolean isUsers =
        file.startsWith(side.project())
            && linksToTheStore().keySet().stream().noneMatch(file::startsWith);
    return isUsers ? USERS.resolve(side.project().relativize(file)) : file;
  }

  String outside(String printed) {
    Map<String, Path> own =
        Map.of(
            BUILD.toString(),
            buildFolder,
            STORE.toString(),
            store,
            side.project().toString(),
            side.tree());
    return printedPath
        .matcher(printed)
        .replaceAll(
            found ->
                Matcher.quoteReplacement(
                    own.getOrDefault(found.group(), Path.of(found.group())).toString()));
  }

  /**
   * What the tree lacks shows through from the project. A link may lead into the project from
   * anywhere.
   */
  Path outside(Path inside) {
    Path direct = Path.of(outside(inside.toString()));
    if (!direct.equals(inside) || inside.startsWith(store)) {
      return !direct.startsWith(side.tree()) || Files.exists(direct) ? direct : inside;
    }
    try {
      Path real = inside.toRealPath();
      return real.startsWith(side.project()) && !real.equals(inside) ? outside(real) : inside;
    } catch (IOException onlyInTheView) {
      return inside;
    }
  }
}
