/** Finds files, and reads tables and logs as people and programs save them. */
@Internal
@NullMarked
package dev.benchline.core.file;

import dev.benchline.core.Internal;
import org.jspecify.annotations.NullMarked;
