/** What a compiler showed of its work on one program, as a folder that other commands read. */
@NullMarked
package dev.benchline.core.capture;

import org.jspecify.annotations.NullMarked;
