package dev.benchline.core.git;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Splitter;
import com.google.common.base.Strings;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Lists;
import com.google.common.collect.ObjectArrays;
import com.google.common.util.concurrent.Futures;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.benchline.core.BenchlineException;
import dev.benchline.core.Environment;
import dev.benchline.core.Internal;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.regex.Pattern;

/** Runs git in one folder's repository, and in no other. */
@Internal
public final class Git {
  /** Inside a git hook these point at the user's checkout, and would send every command there. */
  public static final ImmutableList<String> LOCATING_VARIABLES =
      ImmutableList.of("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR");

  private static final Pattern CREDENTIALS = Pattern.compile("(?<=://)[^/\\s]*@");

  private final Path folder;
  private final Environment environment;
  private final Supervisor supervisor;
  private final Map<String, String> variables;

  /** Starts and ends git's processes, so that a job can cancel them. */
  public interface Supervisor {
    Process start(ProcessBuilder process) throws IOException;

    /** Waits for the process, and gives its exit status. */
    default int await(Process process) {
      return process.onExit().join().exitValue();
    }
  }

  /** git could not be started, or failed. */
  public static final class Failure extends BenchlineException {
    Failure(String message) {
      super(withoutCredentials(message));
    }
  }

  /** Reads what git prints. */
  public interface OutputReader<T> {
    T read(InputStream output) throws IOException;
  }

  /** How git ended, and what it printed on each stream. */
  public record Result<T>(String command, int status, T output, String errors) {
    /** The output, if git succeeded. */
    @CanIgnoreReturnValue
    public T require() {
      if (status != 0) {
        throw new Failure("git " + command + " failed: " + errors);
      }
      return output;
    }
  }

  private Git(
      Path folder, Environment environment, Supervisor supervisor, Map<String, String> variables) {
    this.folder = folder;
    this.environment = environment;
    this.supervisor = supervisor;
    this.variables = variables;
  }

  public static Git in(Path folder) {
    return in(folder, Environment.PROCESS, Environment.PROCESS.executor()::start);
  }

  public static Git in(Path folder, Environment environment, Supervisor supervisor) {
    return new Git(folder, environment, supervisor, Map.of());
  }

  public Path folder() {
    return folder;
  }

  public Git with(String variable, String value) {
    return new Git(
        folder,
        environment,
        supervisor,
        ImmutableMap.<String, String>builder()
            .putAll(variables)
            .put(variable, value)
            .buildKeepingLast());
  }

  /** The output of a command that must succeed. */
  @CanIgnoreReturnValue
  public String run(String... arguments) {
    return feed("", arguments);
  }

  @CanIgnoreReturnValue
  public String feed(String input, String... arguments) {
    return call(input, Git::text, arguments).require().strip();
  }

  /** The entries that a command prints under {@code -z}. */
  public List<String> list(String... arguments) {
    return Splitter.on('\0').omitEmptyStrings().splitToList(call(arguments).require());
  }

  public boolean succeeds(String... arguments) {
    return call(arguments).status == 0;
  }

  /** Where git keeps one of its own files, such as {@code index}. */
  public Path pathOf(String name) {
    return folder.resolve(run("rev-parse", "--git-path", name));
  }

  public Result<String> call(String... arguments) {
    return call("", Git::text, arguments);
  }

  /** No hook runs. */
  public <T> Result<T> call(String input, OutputReader<T> reader, String... arguments) {
    ProcessBuilder builder =
        environment.process(
            Lists.asList(
                "git",
                ObjectArrays.concat(
                    new String[] {"-c", "core.hooksPath=/dev/null"}, arguments, String.class)),
            folder);
    LOCATING_VARIABLES.forEach(builder.environment()::remove);
    builder.environment().putAll(variables);
    try {
      Process git = supervisor.start(builder);
      // Each stream has its own thread, so that no pipe fills while another is read.
      Future<String> errors = inBackground(() -> text(git.getErrorStream()));
      var unused = inBackground(() -> write(input, git));
      T output;
      int status;
      try (InputStream in = new BufferedInputStream(git.getInputStream())) {
        output = reader.read(in);
      } finally {
        status = supervisor.await(git);
      }
      return new Result<>(
          arguments[0],
          status,
          output,
          status == 0 ? "" : Strings.nullToEmpty(Futures.getUnchecked(errors)).strip());
    } catch (IOException e) {
      throw new Failure("git " + arguments[0] + ": " + BenchlineException.describe(e));
    }
  }

  public static String withoutCredentials(String text) {
    return CREDENTIALS.matcher(text).replaceAll("");
  }

  private static String text(InputStream in) throws IOException {
    return new String(in.readAllBytes(), UTF_8);
  }

  private static String write(String input, Process git) throws IOException {
    try (OutputStream in = git.getOutputStream()) {
      in.write(input.getBytes(UTF_8));
    }
    return input;
  }

  private static Future<String> inBackground(Callable<String> work) {
    FutureTask<String> task = new FutureTask<>(work);
    Thread thread = new Thread(task, "benchline-git");
    thread.setDaemon(true);
    thread.start();
    return task;
  }
}
