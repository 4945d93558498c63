/** Makes all that measuring a case needs: its executable, its input and its expected result. */
@Internal
@NullMarked
package dev.benchline.runner.prepare;

import dev.benchline.core.Internal;
import org.jspecify.annotations.NullMarked;
