package dev.benchline.runner.plan;

import dev.benchline.runner.revision.SideTree;
import java.util.function.Supplier;

/** Gives a command or a harness the tree in which to build a side. */
public interface BuildTrees {
  BuildTrees FRESH = (name, empty) -> new Tree(empty.get(), false);

  /** One that {@code isFilled} has the side's files already, beside what an earlier build left. */
  record Tree(SideTree tree, boolean isFilled) {}

  Tree forBuildOf(String name, Supplier<SideTree> empty);
}
