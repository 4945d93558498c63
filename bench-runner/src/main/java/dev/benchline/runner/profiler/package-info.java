/** The extension point for tools that show where a process spends its time. */
@NullMarked
package dev.benchline.runner.profiler;

import org.jspecify.annotations.NullMarked;
