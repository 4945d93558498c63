/** Turns each kind of result into a report: what to say, and in which order. */
@NullMarked
package dev.benchline.report.view;

import org.jspecify.annotations.NullMarked;
