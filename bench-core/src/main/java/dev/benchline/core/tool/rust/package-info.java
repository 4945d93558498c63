/** The results of Rust's libtest and of criterion. */
@Internal
@NullMarked
package dev.benchline.core.tool.rust;

import dev.benchline.core.Internal;
import org.jspecify.annotations.NullMarked;
