package dev.benchline.core;

/**
 * A job cannot continue because of the machine, such as a full disk or a resource limit. No
 * benchmark is to blame.
 */
@Internal
public final class MachineFault extends BenchlineException {
  public MachineFault(String problem) {
    super("a fault of this machine: " + problem);
  }
}
