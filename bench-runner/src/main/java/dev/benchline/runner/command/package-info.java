/** Builds and times a project's existing executables. */
@Internal
@NullMarked
package dev.benchline.runner.command;

import dev.benchline.core.Internal;
import org.jspecify.annotations.NullMarked;
