/** What PyTorch's compiler writes: Inductor's debug folder, and Dynamo's log of graph breaks. */
@NullMarked
package dev.benchline.core.tool.torch;

import org.jspecify.annotations.NullMarked;
