package dev.benchline.cli;

/** Scripts rely on these. */
final class ExitCode {
  static final int DONE = 0;
  static final int BENCHMARK_FAILED = 1;
  static final int BAD_INPUT = 2;
  static final int GATE_TRIPPED = 3;
  static final int FAULT = 70;

  private ExitCode() {}
}
