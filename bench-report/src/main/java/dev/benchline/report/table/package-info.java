/** Builds the tables that views share. */
@Internal
@NullMarked
package dev.benchline.report.table;

import dev.benchline.core.Internal;
import org.jspecify.annotations.NullMarked;
