package dev.benchline.runner.server;

/**
 * Which form of the protocol a toolchain's servers speak. Up to Futhark 0.25 a call has a variable
 * for each result, listed by {@code outputs}; from 0.26 it has one, given by {@code output}. No
 * command tells which, and the wrong one ends the server: so the first server finds out by trying.
 */
public final class Dialect {
  private volatile boolean singleResult;

  boolean isSingleResult() {
    return singleResult;
  }

  void useSingleResult() {
    singleResult = true;
  }
}
