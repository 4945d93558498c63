package dev.benchline.runner.probe;

/**
 * One instruction of a process.
 *
 * @param module the file that it was loaded from
 * @param address as that file has it
 * @param symbol empty if not known
 * @param isExact false if only its function is known, whose start the address then is
 */
record Place(String module, long address, String symbol, boolean isExact) {
  Place(String module, long address, String symbol) {
    this(module, address, symbol, true);
  }
}
