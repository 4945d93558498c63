/** Call stacks with weights, as sampling and simulating a program give them. */
@Internal
@NullMarked
package dev.benchline.core.stack;

import dev.benchline.core.Internal;
import org.jspecify.annotations.NullMarked;
