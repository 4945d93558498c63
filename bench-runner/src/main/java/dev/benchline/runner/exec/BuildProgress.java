package dev.benchline.runner.exec;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Ascii;
import com.google.common.base.Stopwatch;
import dev.benchline.core.Progress;
import dev.benchline.core.privacy.Redaction;
import java.io.ByteArrayOutputStream;
import java.io.InputStream;
import java.io.OutputStream;
import java.time.Duration;
import java.util.function.Consumer;
import org.apache.commons.io.input.TeeInputStream;

/** Shows that a long build is moving, by one of its lines now and then. */
final class BuildProgress extends OutputStream {
  private static final Duration PAUSE = Duration.ofSeconds(5);
  private static final int LONGEST_LINE = 4096;
  private static final int SHOWN = 120;

  private final Consumer<String> show;
  private final ByteArrayOutputStream line = new ByteArrayOutputStream();
  private final Stopwatch sinceShown = Stopwatch.createStarted();

  private BuildProgress(Consumer<String> show) {
    this.show = show;
  }

  static InputStream watching(
      InputStream output, String name, Progress progress, Redaction redaction) {
    return new TeeInputStream(
        output,
        new BuildProgress(
            line -> progress.note(name + ": " + Ascii.truncate(redaction.of(line), SHOWN, "…"))));
  }

  @Override
  public void write(int b) {
    if (b != '\n' && b != '\r') {
      if (line.size() < LONGEST_LINE) {
        line.write(b);
      }
      return;
    }
    if (sinceShown.elapsed().compareTo(PAUSE) >= 0 && !line.toString(UTF_8).isBlank()) {
      show.accept(line.toString(UTF_8).strip());
      sinceShown.reset().start();
    }
    line.reset();
  }
}
