/** Binds Benchline's own reporters. */
@Internal
@NullMarked
package dev.benchline.report.builtin;

import dev.benchline.core.Internal;
import org.jspecify.annotations.NullMarked;
