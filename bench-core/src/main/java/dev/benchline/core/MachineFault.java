package dev.benchline.core;

/**
 * The machine, and no benchmark, keeps a job from going on: its disk is full, or a limit is
 * reached.
 */
@Internal
public final class MachineFault extends BenchlineException {
  public MachineFault(String problem) {
    super("a fault of this machine: " + problem);
  }
}
