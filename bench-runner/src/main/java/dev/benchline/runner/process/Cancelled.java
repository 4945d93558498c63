package dev.benchline.runner.process;

/** The job was told to stop, as by Ctrl-C. */
public final class Cancelled extends RuntimeException {
  Cancelled() {
    super("interrupted");
  }
}
