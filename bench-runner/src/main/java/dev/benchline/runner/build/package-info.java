/**
 * Makes what measuring needs: executables, input files and expected outputs. Each is cached in the
 * store under a hash of all that it depends on, so that nothing is made twice and nothing is stale.
 */
@Internal
@NullMarked
package dev.benchline.runner.build;

import dev.benchline.core.Internal;
import org.jspecify.annotations.NullMarked;
