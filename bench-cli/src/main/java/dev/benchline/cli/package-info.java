/** Flags in, one library call, an exit code out. Nothing here is for other programs to call. */
@Internal
@NullMarked
package dev.benchline.cli;

import dev.benchline.core.Internal;
import org.jspecify.annotations.NullMarked;
