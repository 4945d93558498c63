/** Reads the tables of rocprof. */
@Internal
@NullMarked
package dev.benchline.core.tool.rocm;

import dev.benchline.core.Internal;
import org.jspecify.annotations.NullMarked;
