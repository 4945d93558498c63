/**
 * Builds both sides again with their code aligned, where the layout of the code is not itself the
 * change.
 */
@Internal
@NullMarked
package dev.benchline.runner.layout;

import dev.benchline.core.Internal;
import org.jspecify.annotations.NullMarked;
