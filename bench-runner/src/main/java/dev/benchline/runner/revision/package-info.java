/** Checks commits out, and builds the compiler of one. */
@NullMarked
package dev.benchline.runner.revision;

import org.jspecify.annotations.NullMarked;
