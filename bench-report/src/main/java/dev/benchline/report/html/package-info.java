/** Pages that need no script, and no other file. */
@NullMarked
package dev.benchline.report.html;

import org.jspecify.annotations.NullMarked;
