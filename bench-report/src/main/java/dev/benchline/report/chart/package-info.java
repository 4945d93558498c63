/** Charts that a page draws with no script. */
@Internal
@NullMarked
package dev.benchline.report.chart;

import dev.benchline.core.Internal;
import org.jspecify.annotations.NullMarked;
