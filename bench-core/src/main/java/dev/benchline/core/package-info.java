/** What Benchline's things are, and readers for them. Nothing here starts a benchmark. */
@NullMarked
package dev.benchline.core;

import org.jspecify.annotations.NullMarked;
