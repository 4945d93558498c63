/**
 * Everything that shows. A view turns a result into a {@link dev.benchline.report.Report}, and a
 * {@link dev.benchline.report.Reporter} lays that out; neither decides anything.
 */
@NullMarked
package dev.benchline.report;

import org.jspecify.annotations.NullMarked;
