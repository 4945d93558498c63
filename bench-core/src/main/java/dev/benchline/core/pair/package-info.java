/**
 * What a paired comparison needs of whoever measures. The runner implements it, and the comparing
 * side calls it.
 */
@NullMarked
package dev.benchline.core.pair;

import org.jspecify.annotations.NullMarked;
