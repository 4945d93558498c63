/** Formats for programs and spreadsheets. */
@NullMarked
package dev.benchline.report.export;

import org.jspecify.annotations.NullMarked;
