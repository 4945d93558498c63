/** Reports on fusion groups, and their pictures. */
@NullMarked
package dev.benchline.report.graph;

import org.jspecify.annotations.NullMarked;
