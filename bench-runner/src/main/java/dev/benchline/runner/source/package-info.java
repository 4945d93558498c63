/**
 * The files of a side: where they come from, what it is lent, and the hunks in which two differ.
 */
@Internal
@NullMarked
package dev.benchline.runner.source;

import dev.benchline.core.Internal;
import org.jspecify.annotations.NullMarked;
