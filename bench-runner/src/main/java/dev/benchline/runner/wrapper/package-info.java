/**
 * The wrapper in front of the compilers of a project's own build. A variable such as {@code CFLAGS}
 * is ignored by one makefile and replaces {@code -O2} in the next; the wrapper reaches both, and
 * logs each call.
 */
@Internal
@NullMarked
package dev.benchline.runner.wrapper;

import dev.benchline.core.Internal;
import org.jspecify.annotations.NullMarked;
