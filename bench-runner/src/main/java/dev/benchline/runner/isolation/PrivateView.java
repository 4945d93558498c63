package dev.benchline.runner.isolation;

import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import dev.benchline.runner.BenchmarkFailure;
import dev.benchline.runner.backend.Command;
import dev.benchline.runner.build.JobContext;
import dev.benchline.runner.exec.Isolation;
import dev.benchline.runner.exec.Refusal;
import java.io.File;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A side in a mount namespace of its own, with its tree at the project's path. The namespace is
 * made when the first process needs it.
 */
final class PrivateView implements Isolation {
  /** Its server is found by its port alone, so each side needs another. */
  private static final String SCCACHE_PORT = "SCCACHE_SERVER_PORT";

  /** The clock that stamps files lags by up to this much. */
  private static final long CLOCK_TICK_MILLIS = 10;

  private final SideLayout side;
  private final JobContext job;
  private final ViewPaths paths;
  private final WarmCaches caches;
  private @Nullable Namespace namespace;
  private Map<String, String> variables = Map.of();

  PrivateView(SideLayout side, JobContext job) {
    this.side = side;
    this.job = job;
    this.paths = new ViewPaths(side, job.store().folder());
    this.caches = new WarmCaches(side, job);
    job.onClose(this::close);
  }

  @Override
  public Command enter(Command command) {
    Namespace entered = namespace();
    Path asked = paths.inside(job.environment().folder().resolve(command.folder()));
    // The side may lack the folder in which Benchline was started.
    Path folder =
        asked.equals(job.environment().folder()) && Files.notExists(entered.fromOutside(asked))
            ? side.project()
            : asked;
    return new Command(
            Lists.transform(command.words(), paths::inside),
            Path.of("/"),
            Maps.transformValues(command.environment(), paths::inside))
        .with(variables)
        .under(entered.entering(folder, paths.linksToTheStore()));
  }

  private synchronized Namespace namespace() {
    if (namespace == null) {
      try {
        variables =
            Map.of(
                SCCACHE_PORT,
                freePort(),
                "BENCHLINE_VIEW_MADE",
                Long.toString(System.currentTimeMillis() - CLOCK_TICK_MILLIS));
        Namespace made = new Namespace(job);
        new ViewMounts(made, side, paths, caches, job).mountAll();
        namespace = made;
      } catch (BenchmarkFailure | IOException e) {
        throw new Refusal(
            "a side's private view cannot be made: "
                + e.getMessage()
                + ". With BENCHLINE_ISOLATION=copy, the sides are plain copies");
      }
    }
    return namespace;
  }

  private static String freePort() throws IOException {
    try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      return Integer.toString(socket.getLocalPort());
    }
  }

  /** A file that the side has written outside its tree is only in its layer. */
  @Override
  public Path locate(Path seen) {
    Path inside = paths.inside(seen).normalize();
    Path outside = paths.outside(inside);
    if (outside.startsWith(job.store().folder()) || outside.startsWith("/proc")) {
      return outside;
    }
    File own = namespace().fromOutside(inside).toFile();
    return own.length() == outside.toFile().length()
            && own.lastModified() == outside.toFile().lastModified()
        ? outside
        : own.toPath();
  }

  @Override
  public Path reach(Path file) {
    return paths.reach(file);
  }

  @Override
  public String withOwnPaths(String printed) {
    return paths.outside(printed);
  }

  @Override
  public boolean isAtTheProjectsPath() {
    return true;
  }

  @Override
  public synchronized void close() {
    Optional.ofNullable(namespace).ifPresent(Namespace::close);
    namespace = null;
    caches.close();
  }
}
