/** Starts, watches and kills a job's processes, and keeps jobs from disturbing each other. */
@Internal
@NullMarked
package dev.benchline.runner.exec;

import dev.benchline.core.Internal;
import org.jspecify.annotations.NullMarked;
