package dev.benchline.runner.isolation;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import com.sun.security.auth.module.UnixSystem;
import dev.benchline.core.Environment;
import dev.benchline.core.file.InputPaths;
import dev.benchline.runner.BenchmarkFailure;
import dev.benchline.runner.build.JobContext;
import dev.benchline.runner.revision.WorkingCopy;
import dev.benchline.runner.server.Session;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.UUID;
import java.util.stream.Stream;

/** Lays out the file systems of one side's view. */
final class ViewMounts {
  /** Devices, and what the kernel shows of itself, stay as they are. */
  private static final ImmutableList<Path> UNTOUCHED =
      ImmutableList.of(Path.of("/dev"), Path.of("/proc"), Path.of("/sys"));

  /**
   * A socket cannot be reached through a layer, so the folder of the system's services is
   * read-only.
   */
  private static final Path SERVICES = Path.of("/run");

  /**
   * From the home folder. Through these a build would find a daemon of the user's, which sees the
   * user's files.
   */
  private static final ImmutableList<String> DAEMON_REGISTRIES =
      ImmutableList.of(
          ".gradle/daemon",
          ".m2/mvnd/registry",
          ".cache/bazel",
          ".local/share/kotlin/daemon",
          ".sbt/1.0/server");

  private final Namespace namespace;
  private final SideLayout side;
  private final ViewPaths paths;
  private final WarmCaches caches;
  private final Environment environment;
  private final Path store;
  private final Path scratch;
  private final List<Path> mounts = Mounts.below(Path.of("/"));
  private Path storeInside;
  private int layers;

  ViewMounts(
      Namespace namespace, SideLayout side, ViewPaths paths, WarmCaches caches, JobContext job) {
    this.namespace = namespace;
    this.side = side;
    this.paths = paths;
    this.caches = caches;
    this.environment = job.environment();
    this.store = job.store().folder();
    this.storeInside = store;
    this.scratch = side.slot().resolve("view-" + UUID.randomUUID());
  }

  /** What is to stay reachable is opened first, since each mount may cover it. */
  void mountAll() throws BenchmarkFailure, IOException {
    Namespace.Handle project = namespace.open(side.project());
    Map<Path, Namespace.Handle> lenders = openLenders();
    Map<Path, Namespace.Handle> kept = new LinkedHashMap<>();
    for (Path folder : side.writable()) {
      kept.put(folder, namespace.open(folder));
    }
    for (Path socket :
        Iterables.filter(
            List.of(
                Path.of(environment.variable("SSH_AUTH_SOCK").orElse("")),
                Path.of("/tmp/.X11-unix")),
            path -> path.isAbsolute() && Files.exists(path))) {
      kept.put(socket, namespace.open(socket));
    }
    namespace.bind(store, store);
    storeInside = namespace.open(store).path();

    if (!side.writesOutside()) {
      layerEverything();
    }
    mountOwnFolder(project);
    mountProject(project, lenders);
    for (Map.Entry<Path, Namespace.Handle> folder : kept.entrySet()) {
      if (side.writable().contains(folder.getKey())) {
        namespace.makeFolders(folder.getKey());
      }
      bindWritable(folder.getValue().path(), folder.getKey());
    }
  }

  /** Whatever gets no layer stays read-only. */
  private void layerEverything() throws BenchmarkFailure, IOException {
    Map<Path, Optional<Namespace.Handle>> cacheFolders = new LinkedHashMap<>();
    for (Path folder : caches.folders()) {
      cacheFolders.put(
          folder,
          Files.isDirectory(folder) ? Optional.of(namespace.open(folder)) : Optional.empty());
    }
    namespace.makeReadOnly(Path.of("/"));
    namespace.makeWritable(storeInside);
    mounts.stream()
        .filter(ViewMounts::isUntouched)
        .forEach(mount -> tries(() -> namespace.makeWritable(mount)));
    layerChildrenOf(Path.of("/"));

    cacheFolders.forEach(
        (folder, users) ->
            tries(
                () -> {
                  Path layer = inStore(caches.layerOf(folder).orElseGet(this::newFolder));
                  namespace.makeFolders(folder);
                  namespace.makeFolders(layer);
                  if (users.isPresent()) {
                    namespace.overlay(folder, List.of(users.get()), layer, inStore(newFolder()));
                  } else {
                    namespace.bind(layer, folder);
                  }
                }));
    Path home = Path.of(environment.variable("HOME").orElse("/"));
    for (Path registry :
        Iterables.filter(Lists.transform(DAEMON_REGISTRIES, home::resolve), Files::isDirectory)) {
      Path empty = inStore(newFolder());
      namespace.makeFolders(empty);
      namespace.bind(empty, registry);
    }
  }

  private static boolean isUntouched(Path path) {
    return UNTOUCHED.stream().anyMatch(path::startsWith);
  }

  private void layerChildrenOf(Path parent) throws IOException {
    for (Path child : InputPaths.namesIn(parent).map(parent::resolve).toList()) {
      if (Files.isDirectory(child, NOFOLLOW_LINKS)
          && !isUntouched(child)
          && !child.equals(SERVICES)) {
        layer(child);
      }
    }
  }

  /** A layer shows none of the mounts below it, and for anyone but root it is refused over them. */
  private void layer(Path folder) throws IOException {
    Map<Path, Namespace.Handle> below = new LinkedHashMap<>();
    List<Path> inside =
        mounts.stream().filter(mount -> mount.startsWith(folder) && !mount.equals(folder)).toList();
    for (Path mount : inside) {
      if (below.keySet().stream().noneMatch(mount::startsWith)) {
        tries(() -> below.put(mount, namespace.open(mount)));
      }
    }
    Path upper = newUpperFor(folder);
    if (tries(
        () ->
            namespace.overlay(
                folder, List.of(namespace.open(folder)), inStore(upper), inStore(newFolder())))) {
      for (Map.Entry<Path, Namespace.Handle> mount : below.entrySet()) {
        if (tries(() -> namespace.bind(mount.getValue().path(), mount.getKey()))
            && Files.isDirectory(mount.getKey())) {
          layer(mount.getKey());
        }
      }
    } else if (!inside.isEmpty()) {
      layerChildrenOf(folder);
    }
  }

  /**
   * A folder of another user cannot be copied into a layer, and so nothing below it could be
   * written. The layer starts with those that lead to where builds write.
   */
  private Path newUpperFor(Path folder) throws IOException {
    Path upper = Files.createDirectories(newFolder());
    Set<Path> needed = new TreeSet<>(Set.of(folder));
    Stream.concat(
            environment.variables().values().stream(),
            Stream.of("/var/tmp", side.project().toString()))
        .filter(value -> value.startsWith(folder + "/") && new File(value).isDirectory())
        .flatMap(
            value ->
                Stream.iterate(
                    Path.of(value).normalize(),
                    path -> path != null && path.startsWith(folder),
                    Path::getParent))
        .forEach(needed::add);
    for (Path path : needed) {
      Path own = upper.resolve(folder.relativize(path));
      boolean isPlain =
          Files.isDirectory(path, NOFOLLOW_LINKS)
              && Files.isDirectory(requireNonNull(own.getParent()));
      if (path.equals(folder) || (isPlain && new UnixSystem().getUid() != 0)) {
        Files.setAttribute(
            Files.createDirectories(own),
            "unix:mode",
            (int) Files.getAttribute(path, "unix:mode") | 0700);
      }
    }
    return upper;
  }

  private void mountOwnFolder(Namespace.Handle project) throws BenchmarkFailure {
    namespace.makeFolders(ViewPaths.OWN);
    namespace.mountMemory(ViewPaths.OWN);
    Path buildFolder = inStore(side.slot().resolve(SideLayout.BUILD_FOLDER));
    for (Path folder : List.of(buildFolder, ViewPaths.BUILD, ViewPaths.STORE, ViewPaths.USERS)) {
      namespace.makeFolders(folder);
    }
    namespace.bind(buildFolder, ViewPaths.BUILD);
    namespace.bind(storeInside, ViewPaths.STORE);
    namespace.bind(project.path(), ViewPaths.USERS);
    namespace.makeReadOnly(ViewPaths.USERS);
    if (paths.linksToTheStore().isEmpty()) {
      namespace.makeFolders(store);
      namespace.bind(storeInside, store);
    }
  }

  /**
   * From the top: the side's tree, then a mask over what it must not see of the user's, then the
   * user's.
   */
  private void mountProject(Namespace.Handle project, Map<Path, Namespace.Handle> lenders)
      throws BenchmarkFailure {
    Path mask = ViewPaths.OWN.resolve("mask");
    namespace.makeFolders(mask);
    Set<Path> made = new HashSet<>();
    Map<Path, Path> links = paths.linksToTheStore();
    for (Path hidden : side.files().hidden()) {
      if (links.keySet().stream()
          .noneMatch(link -> link.startsWith(side.project().resolve(hidden)))) {
        Path parent = requireNonNull(mask.resolve(hidden).getParent());
        if (made.add(parent)) {
          namespace.makeFolders(parent);
        }
        namespace.whiteOut(mask.resolve(hidden));
      }
    }
    for (Map.Entry<Path, Path> link : links.entrySet()) {
      Path inMask = mask.resolve(side.project().relativize(link.getKey()));
      namespace.makeFolders(requireNonNull(inMask.getParent()));
      namespace.link(inMask, link.getValue());
    }
    namespace.overlay(
        side.project(),
        List.of(namespace.open(mask), project),
        inStore(side.isInPlace() ? newFolder() : side.tree()),
        inStore(newFolder()));
    for (Map.Entry<Path, Namespace.Handle> lender : lenders.entrySet()) {
      namespace.bind(lender.getValue().path(), lender.getKey());
      namespace.makeReadOnly(lender.getKey());
    }
  }

  /** The user's repositories are covered by the side's, which borrow from them. */
  private Map<Path, Namespace.Handle> openLenders() throws BenchmarkFailure, IOException {
    Map<Path, Namespace.Handle> lenders = new HashMap<>();
    for (Path repository : side.files().repositories()) {
      Path objects = side.tree().resolve(repository).resolve(WorkingCopy.LENDER).resolve("objects");
      if (Files.isSymbolicLink(objects)) {
        lenders.put(
            side.project().resolve(repository).resolve(WorkingCopy.LENDER),
            namespace.open(requireNonNull(Files.readSymbolicLink(objects).getParent())));
      }
    }
    return lenders;
  }

  private void bindWritable(Path source, Path at) throws BenchmarkFailure {
    namespace.bind(source, at);
    tries(() -> namespace.makeWritable(at));
  }

  private Path newFolder() {
    return scratch.resolve(Integer.toString(layers++));
  }

  /** The store can be written by this path, whatever has covered it. */
  private Path inStore(Path path) {
    return storeInside.resolve(store.relativize(path));
  }

  @CanIgnoreReturnValue
  private static boolean tries(Session.Step step) {
    try {
      step.run();
      return true;
    } catch (BenchmarkFailure refused) {
      return false;
    }
  }
}
