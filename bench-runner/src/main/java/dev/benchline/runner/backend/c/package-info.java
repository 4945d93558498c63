/** The backends for C and C++. */
@Internal
@NullMarked
package dev.benchline.runner.backend.c;

import dev.benchline.core.Internal;
import org.jspecify.annotations.NullMarked;
