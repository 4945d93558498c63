/** The benchmark frameworks of C++, and what the build systems that serve them have in common. */
@Internal
@NullMarked
package dev.benchline.runner.harness.cpp;

import dev.benchline.core.Internal;
import org.jspecify.annotations.NullMarked;
