/**
 * The benchmarks of a project that uses JMH. The Java sources among this package's resources run
 * beside the project's own JMH, and are compiled against it.
 */
@Internal
@NullMarked
package dev.benchline.runner.harness.jmh;

import dev.benchline.core.Internal;
import org.jspecify.annotations.NullMarked;
