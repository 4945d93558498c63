package dev.benchline.core.sync;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.benchline.core.BenchlineException;
import dev.benchline.core.git.Git;
import dev.benchline.core.store.Workspace;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;

/** Runs git's plumbing in one repository, with an index and an identity of its own. */
final class GitPlumbing {
  private static final Pattern CREDENTIALS = Pattern.compile("(?<=://)[^/\\s]*@");

  private final List<String> location;
  private final Workspace scratch;
  private final Path index;

  /** {@code location} is the options that tell git which repository is meant. */
  GitPlumbing(List<String> location, Workspace scratch) {
    this.location = location;
    this.scratch = scratch;
    this.index = scratch.newPath("index");
  }

  /** Git ran, and failed. */
  static final class Failure extends BenchlineException {
    Failure(String message) {
      super(withoutCredentials(message));
    }
  }

  interface Output<T> {
    T read(InputStream in) throws IOException;
  }

  static String withoutCredentials(String text) {
    return CREDENTIALS.matcher(text).replaceAll("");
  }

  @CanIgnoreReturnValue
  String run(String... arguments) {
    return feed("", arguments);
  }

  @CanIgnoreReturnValue
  String feed(String input, String... arguments) {
    return stream(input, in -> new String(in.readAllBytes(), UTF_8).strip(), arguments);
  }

  boolean succeeds(String... arguments) {
    try {
      run(arguments);
      return true;
    } catch (Failure e) {
      return false;
    }
  }

  /** Input and errors go through files, so that no pipe can fill while another is read. */
  @CanIgnoreReturnValue
  <T> T stream(String input, Output<T> output, String... arguments) {
    ProcessBuilder builder = Git.command(location, arguments);
    builder.environment().put("GIT_INDEX_FILE", index.toString());
    for (String role : List.of("AUTHOR", "COMMITTER")) {
      builder.environment().putIfAbsent("GIT_" + role + "_NAME", "Benchline");
      builder.environment().putIfAbsent("GIT_" + role + "_EMAIL", "benchline@localhost");
    }
    Path errors = scratch.newPath("errors");
    try {
      builder.redirectInput(Files.writeString(scratch.newPath("input"), input).toFile());
      Process git = builder.redirectError(errors.toFile()).start();
      try (InputStream in = new BufferedInputStream(git.getInputStream())) {
        T result = output.read(in);
        if (git.onExit().join().exitValue() != 0) {
          String said = new String(Files.readAllBytes(errors), UTF_8).strip();
          throw new Failure("git " + arguments[0] + " failed: " + said);
        }
        return result;
      }
    } catch (IOException e) {
      throw new BenchlineException(
          "git " + arguments[0] + ": " + BenchlineException.describe(e), e);
    }
  }
}
