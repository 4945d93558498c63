package dev.benchline.jmh;

import java.io.IOException;
import java.lang.reflect.Method;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import jdk.jfr.Recording;
import jdk.jfr.consumer.RecordedEvent;
import jdk.jfr.consumer.RecordedFrame;
import jdk.jfr.consumer.RecordedMethod;
import jdk.jfr.consumer.RecordingFile;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.TearDown;

/**
 * Samples stacks with Flight Recorder, from when it is made until it is called. The JVM that wrote
 * the recording reads it, so its version never matters.
 */
public final class JfrSampler implements Callable<List<Object>> {
  private static final String STUB = "_jmhStub";

  private final Recording recording = new Recording();

  public JfrSampler() {
    recording.enable("jdk.ExecutionSample").withPeriod(Duration.ofMillis(1));
    recording.start();
  }

  @Override
  public List<Object> call() throws IOException {
    recording.stop();
    Path file = Files.createTempFile("benchline", ".jfr");
    Map<List<Object>, Integer> counts = new HashMap<>();
    try {
      recording.dump(file);
      for (RecordedEvent event : RecordingFile.readAllEvents(file)) {
        if (event.getStackTrace() != null) {
          counts.merge(measuredPart(event.getStackTrace().getFrames()), 1, Integer::sum);
        }
      }
    } finally {
      recording.close();
      Files.delete(file);
    }
    counts.remove(Collections.emptyList());
    List<Object> stacks = new ArrayList<>();
    counts.forEach((frames, count) -> stacks.add(Answer.object("frames", frames, "samples", count)));
    return stacks;
  }

  /**
   * The frames inside JMH's timed loop, the outermost first. A thread that the benchmark started
   * counts whole.
   */
  private static List<Object> measuredPart(List<RecordedFrame> innermostFirst) {
    List<Object> frames = new ArrayList<>();
    RecordedMethod callee = null;
    for (RecordedFrame frame : innermostFirst) {
      RecordedMethod method = frame.getMethod();
      String type = method.getType().getName();
      if (method.getName().endsWith(STUB)) {
        return callee == null || isFixture(callee) ? Collections.emptyList() : frames;
      } else if (type.matches("(org\\.openjdk\\.jmh\\.runner|dev\\.benchline\\.jmh|jdk\\.jfr)\\..*")) {
        return Collections.emptyList();
      } else if (!method.isHidden()) {
        frames.add(
            0,
            Answer.object(
                "class", type, "method", method.getName(), "line", frame.getLineNumber()));
        callee = method;
      }
    }
    return frames;
  }

  /** The loop also calls what is set up or torn down for each invocation. */
  private static boolean isFixture(RecordedMethod called) {
    try {
      for (Method method : Class.forName(called.getType().getName()).getDeclaredMethods()) {
        if (method.getName().equals(called.getName())) {
          return method.isAnnotationPresent(Setup.class)
              || method.isAnnotationPresent(TearDown.class);
        }
      }
      return false;
    } catch (ClassNotFoundException generated) {
      return false;
    }
  }
}
