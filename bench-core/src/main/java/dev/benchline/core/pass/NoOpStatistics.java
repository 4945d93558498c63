package dev.benchline.core.pass;

import java.util.List;
import java.util.Map;

/** It is its own scope, so that opening one allocates nothing. */
enum NoOpStatistics implements PassStatistics, PassStatistics.Scope {
  INSTANCE;

  private static final Summary EMPTY = new Summary(List.of(), Map.of());

  @Override
  public void start(String pass) {}

  @Override
  public void end(String pass) {}

  @Override
  public Scope open(String pass) {
    return this;
  }

  @Override
  public long runCount() {
    return 0;
  }

  @Override
  public Summary summary() {
    return EMPTY;
  }

  @Override
  public void fail() {}

  @Override
  public void close() {}
}
