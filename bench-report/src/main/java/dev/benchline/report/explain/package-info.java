/** Shows the evidence behind a regression. */
@NullMarked
package dev.benchline.report.explain;

import org.jspecify.annotations.NullMarked;
