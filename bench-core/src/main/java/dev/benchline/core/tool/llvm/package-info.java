/** Reads LLVM's and clang's pass timings and IR dumps, and the results of lit. */
@Internal
@NullMarked
package dev.benchline.core.tool.llvm;

import dev.benchline.core.Internal;
import org.jspecify.annotations.NullMarked;
