/** Graphs of operations in fusion groups, and readers for them. */
@NullMarked
package dev.benchline.core.graph;

import org.jspecify.annotations.NullMarked;
