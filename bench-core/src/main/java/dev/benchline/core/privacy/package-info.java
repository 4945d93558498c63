/** Keeps secrets, and the layout of the user's machine, out of all that is stored or published. */
@NullMarked
package dev.benchline.core.privacy;

import org.jspecify.annotations.NullMarked;
