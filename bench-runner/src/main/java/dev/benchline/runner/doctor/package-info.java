/** Finds out what works on this machine. */
@Internal
@NullMarked
package dev.benchline.runner.doctor;

import dev.benchline.core.Internal;
import org.jspecify.annotations.NullMarked;
