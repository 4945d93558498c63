/** Sets what a project's own benchmark command measured beside what Benchline did. */
@Internal
@NullMarked
package dev.benchline.compare.crosscheck;

import dev.benchline.core.Internal;
import org.jspecify.annotations.NullMarked;
