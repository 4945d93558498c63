/** Commands, of which one process is one sample. */
@Internal
@NullMarked
package dev.benchline.runner.benchmark.process;

import dev.benchline.core.Internal;
import org.jspecify.annotations.NullMarked;
