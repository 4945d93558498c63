/**
 * Graphs of ops in fusion groups: the model, readers for compilers' files, and diagrams. No code
 * here recurses along a graph's edges.
 */
@NullMarked
package dev.benchline.core.graph;

import org.jspecify.annotations.NullMarked;
