package dev.benchline.runner.probe;

/**
 * One instruction of a process.
 *
 * @param module the file that it was loaded from
 * @param address as that file has it
 * @param symbol empty if not known
 */
record Place(String module, long address, String symbol) {}
