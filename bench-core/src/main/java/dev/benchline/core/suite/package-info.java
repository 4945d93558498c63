/**
 * Benchmarks as users write them: test blocks, in Futhark's grammar, in the line comments of a
 * source file. Dataset names equal those of {@code futhark bench}, so that histories line up.
 */
@Internal
@NullMarked
package dev.benchline.core.suite;

import dev.benchline.core.Internal;
import org.jspecify.annotations.NullMarked;
