/** Child processes: none outlives its job, and none can fill the heap with its output. */
@Internal
@NullMarked
package dev.benchline.runner.process;

import dev.benchline.core.Internal;
import org.jspecify.annotations.NullMarked;
