/** The log of Meson's benchmarks. */
@Internal
@NullMarked
package dev.benchline.core.tool.meson;

import dev.benchline.core.Internal;
import org.jspecify.annotations.NullMarked;
