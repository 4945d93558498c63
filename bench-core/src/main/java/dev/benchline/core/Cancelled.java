package dev.benchline.core;

/** The job was told to stop, as by Ctrl-C, and its processes have been killed. */
public final class Cancelled extends RuntimeException {
  public Cancelled() {
    super("interrupted");
  }
}
