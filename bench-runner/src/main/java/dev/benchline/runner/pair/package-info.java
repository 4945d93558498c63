/** Measures two sides in alternation. */
@Internal
@NullMarked
package dev.benchline.runner.pair;

import dev.benchline.core.Internal;
import org.jspecify.annotations.NullMarked;
