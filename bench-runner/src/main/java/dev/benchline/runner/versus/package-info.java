/** Pairs command lines as the user typed them, with no project and no build. */
@Internal
@NullMarked
package dev.benchline.runner.versus;

import dev.benchline.core.Internal;
import org.jspecify.annotations.NullMarked;
