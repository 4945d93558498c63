/** Finds the project that a command is about, and reads its {@code benchline.toml}. */
@Internal
@NullMarked
package dev.benchline.cli.config;

import dev.benchline.core.Internal;
import org.jspecify.annotations.NullMarked;
