package dev.benchline.runner.build;

import com.google.common.base.Splitter;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.benchline.core.BenchlineException;
import dev.benchline.core.Environment;
import dev.benchline.core.Executor;
import dev.benchline.core.Hashes;
import dev.benchline.core.Progress;
import dev.benchline.core.git.Git;
import dev.benchline.core.plugin.Extensions;
import dev.benchline.core.privacy.Redaction;
import dev.benchline.core.result.Outcome;
import dev.benchline.core.store.Store;
import dev.benchline.core.store.Workspace;
import dev.benchline.runner.BenchmarkFailure;
import dev.benchline.runner.backend.Command;
import dev.benchline.runner.backend.Tools;
import dev.benchline.runner.backend.Variant;
import dev.benchline.runner.exec.Isolation;
import dev.benchline.runner.exec.Locks;
import dev.benchline.runner.exec.MachineFaults;
import dev.benchline.runner.exec.MachineLock;
import dev.benchline.runner.exec.ProcessSupervisor;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** What one job works with: its workspace, its child processes and the store's caches. */
public final class JobContext implements Tools, AutoCloseable {
  private static final Duration SHORT_COMMAND = Duration.ofMinutes(5);

  private final Workspace workspace;
  private final ProcessSupervisor processes;
  private final Cache cache;

  private final Progress progress;
  private final Store store;
  private final Redaction redaction;
  private final Environment environment;
  private final Supplier<Extensions> extensions;
  private final MachineLock machineLock;
  private final Once<Object, Object> shared;
  private final Deque<Runnable> cleanUps;
  private final Isolation isolation;
  private final JobContext outside;

  public JobContext(Store store, Progress progress, Environment environment) {
    this(store, progress, environment, Extensions::builtIn);
  }

  /** {@code extensions} is asked only by a job that needs one, since finding them takes a while. */
  public JobContext(
      Store store, Progress progress, Environment environment, Supplier<Extensions> extensions) {
    this.extensions = extensions;
    this.environment = environment;
    this.redaction = new Redaction(environment);
    this.workspace = Workspace.create(store);
    this.progress = redaction.masking(progress);
    this.processes = new ProcessSupervisor(this.progress, redaction, environment);
    this.machineLock = new MachineLock(processes, this.progress, environment);
    this.cache = new Cache(store, workspace);

    this.store = store;
    this.shared = new Once<>();
    this.cleanUps = new ConcurrentLinkedDeque<>();
    this.isolation = Isolation.NONE;
    this.outside = this;
  }

  private JobContext(JobContext outside, Isolation isolation) {
    this.outside = outside;
    this.isolation = isolation;
    this.processes = new ProcessSupervisor(outside.processes, isolation);
    this.extensions = outside.extensions;
    this.environment = outside.environment;
    this.redaction = outside.redaction;
    this.workspace = outside.workspace;
    this.progress = outside.progress;
    this.machineLock = outside.machineLock;
    this.cache = outside.cache;
    this.store = outside.store;
    this.shared = outside.shared;
    this.cleanUps = outside.cleanUps;
  }

  /** The same job, whose processes and files are one side's. */
  public JobContext in(Isolation side) {
    return new JobContext(outside, side);
  }

  /** The same job on the real machine, for what all sides share. */
  public JobContext outside() {
    return outside;
  }

  public Isolation isolation() {
    return isolation;
  }

  @Override
  public Path locate(Path seen) {
    return isolation.locate(seen);
  }

  public Store store() {
    return store;
  }

  public Environment environment() {
    return environment;
  }

  /** For all that the job records. */
  public Redaction redaction() {
    return redaction;
  }

  /**
   * Gives back an outcome that is to be recorded.
   *
   * @throws dev.benchline.core.MachineFault if it is a failure that is no benchmark's
   */
  @CanIgnoreReturnValue
  public <T extends Outcome> T attributable(T outcome) {
    if (outcome instanceof Outcome.Failed failed) {
      MachineFaults.check(failed, store.folder());
    }
    return outcome;
  }

  public Extensions extensions() {
    return extensions.get();
  }

  public MachineLock machineLock() {
    return machineLock;
  }

  /** Guards what jobs share in the store. Never wait for one while holding the machine's lock. */
  public Locks storeLocks() {
    Path file = store.folder().resolve("locks");
    try {
      return new Locks(file);
    } catch (IOException e) {
      throw BenchlineException.about(file, e);
    }
  }

  public void holdUntilClosed(Locks.Held locks) {
    onClose(locks::close);
  }

  /** The latest of these runs first, once every child process has been killed. */
  public void onClose(Runnable cleanUp) {
    cleanUps.push(cleanUp);
  }

  /**
   * The first of a row of folders that no job is using, which is then this job's. Their names have
   * one length.
   */
  public synchronized Path claimFolder(Path parent) {
    for (int slot = 1; ; slot++) {
      Path folder = parent.resolve(String.format(Locale.ROOT, "%04d", slot));
      Optional<Locks.Held> claim = tryClaim(folder);
      if (claim.isPresent()) {
        holdUntilClosed(claim.get());
        return folder;
      }
    }
  }

  /** Empty if a job is using this folder of the store. */
  public Optional<Locks.Held> tryClaim(Path folder) {
    return storeLocks().tryHold(List.of(Locks.numberOf(folder.toString())), false);
  }

  public Workspace workspace() {
    return workspace;
  }

  public Executor executor() {
    return environment.executor();
  }

  public Git git(Path folder) {
    return processes.git(folder);
  }

  public ProcessSupervisor processes() {
    return processes;
  }

  public Cache cache() {
    return cache;
  }

  public Progress progress() {
    return progress;
  }

  @Override
  public Optional<Path> find(String program, Variant variant) {
    Stream<Path> candidates =
        program.contains("/")
            ? Stream.of(Path.of(program))
            : Splitter.on(':')
                .splitToStream(variant.within(environment).variable("PATH").orElse(""))
                .map(folder -> Path.of(folder).resolve(program));
    return candidates
        .map(environment.folder()::resolve)
        .map(this::locate)
        .filter(file -> Files.isRegularFile(file) && Files.isExecutable(file))
        .findFirst();
  }

  @Override
  @CanIgnoreReturnValue
  public String ask(Command command) throws BenchmarkFailure {
    return processes.answer(command, SHORT_COMMAND);
  }

  @Override
  public Path cached(String key, Maker maker) throws BenchmarkFailure {
    return cache.get("tools", Hashes.of(key), maker);
  }

  @Override
  public Path forThisJob(String key) throws BenchmarkFailure {
    return cache.forThisJob(Hashes.of(key), empty -> {});
  }

  /** Makes something once for the whole job. */
  public <T> T once(Object key, Class<T> type, Once.Source<T> source) throws BenchmarkFailure {
    return type.cast(shared.get(key, source::get));
  }

  @Override
  public String observe(Command command) throws BenchmarkFailure {
    return processes.run(command, SHORT_COMMAND).output();
  }

  @Override
  public String hash(Path file) {
    return cache.hash(locate(file));
  }

  @Override
  public void close() {
    try (workspace) {
      processes.close();
      cleanUps.forEach(Runnable::run);
    }
  }
}
