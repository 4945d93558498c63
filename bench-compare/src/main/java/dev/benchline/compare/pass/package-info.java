/** Two compiles side by side: the passes that got slower, and the pass at which their IR parts. */
@NullMarked
package dev.benchline.compare.pass;

import org.jspecify.annotations.NullMarked;
