package dev.benchline.runner.exec;

import com.google.common.collect.ImmutableMap;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.Set;

/** Puts exit statuses into words. */
public final class Exits {
  /** Java and the shells report death by a signal as this plus the signal's number. */
  private static final int SIGNALLED = 128;

  private static final ImmutableMap<Integer, String> SIGNALS =
      ImmutableMap.of(
          4,
          "SIGILL, an illegal instruction",
          6,
          "SIGABRT",
          7,
          "SIGBUS, a bad access to memory",
          8,
          "SIGFPE, an arithmetic error",
          9,
          "SIGKILL, perhaps for lack of memory",
          11,
          "SIGSEGV, a segmentation fault",
          25,
          "SIGXFSZ, the limit of a file's size");

  private Exits() {}

  public static int ofSignal(int number) {
    return SIGNALLED + number;
  }

  static boolean wasKilled(int status) {
    return status > SIGNALLED && status <= SIGNALLED + 64;
  }

  public static String describe(int status) {
    return wasKilled(status)
        ? "was killed by "
            + SIGNALS.getOrDefault(status - SIGNALLED, "signal " + (status - SIGNALLED))
        : "exited with status " + status;
  }

  /** True for SIGHUP, SIGINT and SIGTERM. */
  static boolean wasAskedToStop(int status) {
    return Set.of(1, 2, 15).contains(status - SIGNALLED);
  }

  public static String seconds(Duration duration) {
    return BigDecimal.valueOf(duration.toMillis(), 3).stripTrailingZeros().toPlainString() + " s";
  }
}
