/** Decides what to run: the files of each side, and the cases that a suite selects from them. */
@Internal
@NullMarked
package dev.benchline.runner.plan;

import dev.benchline.core.Internal;
import org.jspecify.annotations.NullMarked;
