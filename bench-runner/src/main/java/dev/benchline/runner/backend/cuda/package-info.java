/** The backend for CUDA. */
@Internal
@NullMarked
package dev.benchline.runner.backend.cuda;

import dev.benchline.core.Internal;
import org.jspecify.annotations.NullMarked;
