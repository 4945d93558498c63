package dev.benchline.runner.exec;

import com.google.common.base.Ascii;
import dev.benchline.core.MachineFault;
import dev.benchline.core.result.Outcome;
import java.nio.file.Path;
import java.util.Optional;
import java.util.regex.Pattern;

/** Tells the failures that are the machine's from those that are a benchmark's. */
public final class MachineFaults {
  private static final Pattern SYMPTOM =
      Pattern.compile(
          "(?i)no space left on device|disk quota exceeded|: file too large|file size limit exceeded|SIGXFSZ"
              + "|(cannot start|fork)\\b.{0,200}(cannot allocate memory|resource temporarily unavailable)|cannot fork");

  /** With less than this, any failure may be for lack of space, whatever it says. */
  private static final long LEAST_ROOM_BYTES = 64 << 10;

  private MachineFaults() {}

  /** Throws a {@link MachineFault} if the failure is one. {@code store} is where the job writes. */
  public static void check(Outcome.Failed failure, Path store) {
    Optional<String> symptom = failure.message().lines().filter(SYMPTOM.asPredicate()).findFirst();
    if (symptom.isPresent()) {
      throw new MachineFault(
          Ascii.truncate(symptom.get().strip(), 300, "…")
              + "; make room on the disk, or raise the limit");
    } else if (store.toFile().getTotalSpace() > 0
        && store.toFile().getUsableSpace() < LEAST_ROOM_BYTES) {
      throw new MachineFault("the disk of " + store + " is full; make room on it");
    }
  }
}
