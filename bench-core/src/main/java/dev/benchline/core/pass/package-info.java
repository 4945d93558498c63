/** What a compiler's passes took and did, and readers for that. */
@NullMarked
package dev.benchline.core.pass;

import org.jspecify.annotations.NullMarked;
