/**
 * What C, C++, CUDA and OpenCL share: entry points, flags, and the server of {@code benchline.h}.
 */
@Internal
@NullMarked
package dev.benchline.runner.backend.cfamily;

import dev.benchline.core.Internal;
import org.jspecify.annotations.NullMarked;
