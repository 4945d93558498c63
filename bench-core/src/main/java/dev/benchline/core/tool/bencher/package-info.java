/** Reads the Bencher Metric Format. */
@Internal
@NullMarked
package dev.benchline.core.tool.bencher;

import dev.benchline.core.Internal;
import org.jspecify.annotations.NullMarked;
