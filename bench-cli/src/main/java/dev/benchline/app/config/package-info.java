/** Finds the project that a command is about, and reads its {@code benchline.toml}. */
@Internal
@NullMarked
package dev.benchline.app.config;

import dev.benchline.core.Internal;
import org.jspecify.annotations.NullMarked;
