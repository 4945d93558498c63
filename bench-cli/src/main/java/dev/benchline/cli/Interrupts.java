package dev.benchline.cli;

import com.google.common.util.concurrent.Uninterruptibles;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.IntSupplier;

/** Turns Ctrl-C into a request to stop, and lets the command save what it has. */
final class Interrupts {
  private static final Duration PATIENCE = Duration.ofSeconds(30);

  private Interrupts() {}

  /**
   * On a signal the process still ends with that signal's usual status, once {@code work} has
   * returned.
   */
  static int guard(Runnable cancel, IntSupplier work) {
    CountDownLatch finished = new CountDownLatch(1);
    AtomicBoolean signalled = new AtomicBoolean();
    Thread hook =
        new Thread(
            () -> {
              signalled.set(true);
              cancel.run();
              var unused = Uninterruptibles.awaitUninterruptibly(finished, PATIENCE);
            });
    Runtime.getRuntime().addShutdownHook(hook);
    try {
      return work.getAsInt();
    } finally {
      finished.countDown();
      if (signalled.get()) {
        // An exit code of our own would race with the signal's.
        Uninterruptibles.sleepUninterruptibly(PATIENCE);
      }
      forget(hook);
    }
  }

  private static void forget(Thread hook) {
    try {
      Runtime.getRuntime().removeShutdownHook(hook);
    } catch (IllegalStateException signalledJustNow) {
      // The hook finds the work finished.
    }
  }
}
