/** Takes the samples of every kind of benchmark, on one side or many, until a rule is content. */
@Internal
@NullMarked
package dev.benchline.runner.sampling;

import dev.benchline.core.Internal;
import org.jspecify.annotations.NullMarked;
