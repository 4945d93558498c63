/** Posts a comment to a forge. */
@NullMarked
package dev.benchline.report.publish;

import org.jspecify.annotations.NullMarked;
