/** Measures one run. */
@Internal
@NullMarked
package dev.benchline.runner.run;

import dev.benchline.core.Internal;
import org.jspecify.annotations.NullMarked;
