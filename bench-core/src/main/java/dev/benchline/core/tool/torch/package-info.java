/** What PyTorch's compiler writes: Inductor's debug folder, and Dynamo's log of graph breaks. */
@Internal
@NullMarked
package dev.benchline.core.tool.torch;

import dev.benchline.core.Internal;
import org.jspecify.annotations.NullMarked;
