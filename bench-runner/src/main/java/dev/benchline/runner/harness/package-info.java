/**
 * The extension point for the benchmark harnesses that projects already have, such as that of Go.
 * Each of Benchline's own has a package below this one.
 */
@NullMarked
package dev.benchline.runner.harness;

import org.jspecify.annotations.NullMarked;
