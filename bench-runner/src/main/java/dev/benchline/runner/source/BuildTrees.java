package dev.benchline.runner.source;

import java.util.function.Supplier;

/** Gives a command or a harness the tree in which to build a trial of a proof. */
public interface BuildTrees {

  /** One that {@code isFilled} has the side's files already, beside what an earlier build left. */
  record Tree(SideTree tree, boolean isFilled) {}

  Tree forBuildOf(String name, Supplier<SideTree> empty);
}
