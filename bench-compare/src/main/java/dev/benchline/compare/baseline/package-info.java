/** Finds what in history a run is to be compared with, and how far a series usually wanders. */
@NullMarked
package dev.benchline.compare.baseline;

import org.jspecify.annotations.NullMarked;
