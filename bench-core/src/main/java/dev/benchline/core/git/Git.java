package dev.benchline.core.git;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.ImmutableList;
import dev.benchline.core.Internal;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;

/** Starts git in the repository that its arguments name, and in no other. */
@Internal
public final class Git {
  /** Inside a git hook these point at the user's checkout, and would send every command there. */
  public static final ImmutableList<String> LOCATING_VARIABLES =
      ImmutableList.of("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR");

  private Git() {}

  public static ProcessBuilder command(List<String> options, String... arguments) {
    ProcessBuilder git =
        new ProcessBuilder(
            ImmutableList.<String>builder().add("git").addAll(options).add(arguments).build());
    LOCATING_VARIABLES.forEach(git.environment()::remove);
    return git;
  }

  /** What git printed, and how it ended. */
  record Answer(int status, String text) {}

  /** Runs git with no input. */
  static Answer ask(ProcessBuilder command) throws IOException {
    Process git = command.start();
    git.getOutputStream().close();
    try (InputStream out = git.getInputStream()) {
      String text = new String(out.readAllBytes(), UTF_8).strip();
      return new Answer(git.onExit().join().exitValue(), text);
    }
  }
}
