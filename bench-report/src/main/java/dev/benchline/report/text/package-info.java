/** Reports and progress for terminals and logs. */
@NullMarked
package dev.benchline.report.text;

import org.jspecify.annotations.NullMarked;
