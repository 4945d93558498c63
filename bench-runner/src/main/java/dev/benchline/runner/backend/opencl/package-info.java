/** The backend for OpenCL kernels. */
@Internal
@NullMarked
package dev.benchline.runner.backend.opencl;

import dev.benchline.core.Internal;
import org.jspecify.annotations.NullMarked;
