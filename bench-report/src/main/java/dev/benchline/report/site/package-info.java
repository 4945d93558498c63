/**
 * The static site. Its pages are a few fixed files that take their subject from the address and
 * load its data as scripts, since a page opened from a file may fetch nothing else. Steps and noise
 * bands are worked out here; the scripts only draw them.
 */
@Internal
@NullMarked
package dev.benchline.report.site;

import dev.benchline.core.Internal;
import org.jspecify.annotations.NullMarked;
