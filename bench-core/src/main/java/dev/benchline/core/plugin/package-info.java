/** The extension point for input formats, and the way plug-ins are found. */
@NullMarked
package dev.benchline.core.plugin;

import org.jspecify.annotations.NullMarked;
