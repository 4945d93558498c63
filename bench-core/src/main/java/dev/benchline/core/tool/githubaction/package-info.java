/** Reads the files of github-action-benchmark. */
@Internal
@NullMarked
package dev.benchline.core.tool.githubaction;

import dev.benchline.core.Internal;
import org.jspecify.annotations.NullMarked;
