/** PyTorch: {@code torch.compile} and eager mode. */
@Internal
@NullMarked
package dev.benchline.runner.backend.torch;

import dev.benchline.core.Internal;
import org.jspecify.annotations.NullMarked;
