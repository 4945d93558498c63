/**
 * Everything that starts a compiler or a benchmark. {@link dev.benchline.runner.measure.Runner} is
 * the way in.
 */
@NullMarked
package dev.benchline.runner;

import org.jspecify.annotations.NullMarked;
