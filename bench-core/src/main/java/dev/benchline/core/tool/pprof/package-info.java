/** The profiles of Go and of gperftools. */
@Internal
@NullMarked
package dev.benchline.core.tool.pprof;

import dev.benchline.core.Internal;
import org.jspecify.annotations.NullMarked;
