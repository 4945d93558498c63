package dev.benchline.runner.isolation;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Splitter;
import com.google.common.base.Suppliers;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Lists;
import com.google.common.collect.Streams;
import dev.benchline.core.BenchlineException;
import dev.benchline.core.Environment;
import dev.benchline.core.store.Workspace;
import dev.benchline.runner.backend.Command;
import dev.benchline.runner.build.JobContext;
import dev.benchline.runner.exec.Isolation;
import dev.benchline.runner.exec.Refusal;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * A side that is a plain copy. A path that Benchline cannot see may lead out of it, so its builds
 * and its first run go through {@code auditor.c}.
 */
final class AuditedCopy implements Isolation {
  private static final String REMEDY =
      " Write the path from the project's root or from $BENCHLINE_BUILD, or run where each side can have a private view; \"benchline doctor\" says why there is none.";

  private final SideLayout side;
  private final Path auditor;
  private final List<AuditedCopy> all;
  private final JobContext job;
  private final List<Path> caches;
  private final Supplier<List<Path>> linkedFolders;
  private final Queue<Path> logs = new ConcurrentLinkedQueue<>();
  private final Set<Path> written = ConcurrentHashMap.newKeySet();

  AuditedCopy(SideLayout side, Path auditor, List<AuditedCopy> all, JobContext job) {
    this.side = side;
    this.auditor = auditor;
    this.all = all;
    this.job = job;
    this.linkedFolders = Suppliers.memoize(side.files()::linkedFolders);
    this.caches = new WarmCaches(side, job).folders();
  }

  @Override
  public Command auditingBuild(Command command) {
    return audited(command, List.of());
  }

  @Override
  public Optional<UnaryOperator<Command>> runAuditor() {
    return Optional.of(command -> audited(command, List.of("-r")));
  }

  private Command audited(Command command, List<String> options) {
    Path log = job.workspace().newPath("audit");
    logs.add(log);
    List<String> words = Lists.newArrayList(auditor.toString(), log.toString());
    words.addAll(options);
    protectedFolders().forEach(folder -> words.addAll(List.of("-p", folder.toString())));
    exemptFolders().forEach(folder -> words.addAll(List.of("-x", folder.toString())));
    words.add("--");
    // LeakSanitizer traces its own process, which a traced process cannot do.
    return command.with(Map.of("LSAN_OPTIONS", "detect_leaks=0")).under(words);
  }

  private Stream<Path> protectedFolders() {
    Environment environment = job.environment();
    return Streams.concat(
        Stream.of(side.project()),
        linkedFolders.get().stream(),
        Stream.concat(
                Stream.of("VIRTUAL_ENV", "CONDA_PREFIX")
                    .flatMap(name -> environment.variable(name).stream()),
                environment.variable("HOME").map(home -> home + "/.local/lib").stream())
            .map(Path::of)
            .filter(Path::isAbsolute));
  }

  private Stream<Path> exemptFolders() {
    Path store = job.store().folder();
    return Streams.concat(
        Stream.of(side.slot(), store.resolve("cache"), store.resolve("work")),
        side.writable().stream());
  }

  @Override
  public void requireKeptApart() {
    for (Path log = logs.poll(); log != null; log = logs.poll()) {
      for (String entry : entriesOf(log)) {
        Path file = Path.of(entry.substring(1));
        switch (entry.charAt(0)) {
          case '!' ->
              throw new Refusal(
                  "a side was about to change "
                      + file
                      + ", which is your own, and was stopped."
                      + REMEDY
                      + " For Python, install into an environment that the build makes. A folder that is meant to be written goes under \"writable\" in benchline.toml.");
          case 'w' -> written.add(file);
          default -> requireOwn(file);
        }
      }
    }
  }

  private static Set<String> entriesOf(Path log) {
    try {
      return Files.exists(log)
          ? ImmutableSet.copyOf(
              Splitter.on('\0')
                  .omitEmptyStrings()
                  .split(new String(Files.readAllBytes(log), UTF_8)))
          : Set.of();
    } catch (IOException e) {
      throw BenchlineException.about(log, e);
    } finally {
      Workspace.delete(log);
    }
  }

  /** A cache holds each thing under a name of its own, so the sides may share one. */
  @Override
  public void requireOwn(Path read) {
    if (read.startsWith(side.project())
        && !read.startsWith(side.slot())
        && side.files().isForeign(side.project().relativize(read))) {
      throw new Refusal(
          "a side uses "
              + read
              + " of your working tree in place of its own, so it would be measured on other code."
              + REMEDY
              + " A tool that is the same for every side goes under \"shared\" in benchline.toml.");
    } else if (!read.startsWith(side.project())
        && caches.stream().noneMatch(read::startsWith)
        && all.stream().anyMatch(other -> !other.equals(this) && other.written.contains(read))) {
      throw new Refusal(
          "both sides use "
              + read
              + ", which their builds wrote, so one would be measured on the other's code."
              + REMEDY);
    }
  }

  @Override
  public void close() {
    all.remove(this);
  }
}
