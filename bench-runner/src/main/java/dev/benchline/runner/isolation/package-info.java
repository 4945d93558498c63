/**
 * Keeps a side's processes to that side's files: in a private view of the machine, or where that is
 * forbidden in a copy that is watched.
 */
@Internal
@NullMarked
package dev.benchline.runner.isolation;

import dev.benchline.core.Internal;
import org.jspecify.annotations.NullMarked;
