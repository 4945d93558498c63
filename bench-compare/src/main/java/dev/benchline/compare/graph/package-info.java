/** The fusions that one build has and another lacks. */
@NullMarked
package dev.benchline.compare.graph;

import org.jspecify.annotations.NullMarked;
