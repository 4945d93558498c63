/**
 * What the engine knows of a benchmark. Three drivers lie below: a server, a whole process and a
 * framework. Nothing above this package asks which one it has.
 */
@Internal
@NullMarked
package dev.benchline.runner.benchmark;

import dev.benchline.core.Internal;
import org.jspecify.annotations.NullMarked;
