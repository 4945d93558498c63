/** Reports on a compiler's passes: their times, their changes, and where two builds part. */
@NullMarked
package dev.benchline.report.pass;

import org.jspecify.annotations.NullMarked;
