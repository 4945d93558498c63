/** Markdown as GitHub and GitLab render it. */
@NullMarked
package dev.benchline.report.markdown;

import org.jspecify.annotations.NullMarked;
