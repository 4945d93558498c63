/** Finds the commit behind a regression, with paired verdicts. */
@NullMarked
package dev.benchline.compare.bisect;

import org.jspecify.annotations.NullMarked;
