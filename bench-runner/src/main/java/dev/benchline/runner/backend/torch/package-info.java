/** PyTorch: {@code torch.compile} and eager mode. */
@NullMarked
package dev.benchline.runner.backend.torch;

import org.jspecify.annotations.NullMarked;
