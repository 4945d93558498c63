/**
 * Everything that takes two or more results. It prints nothing: doubts travel inside what it
 * returns.
 */
@NullMarked
package dev.benchline.compare;

import org.jspecify.annotations.NullMarked;
