/**
 * A review as markdown that fits a forge's limits. All text is escaped before a template sees it,
 * so a user's template cannot let a name become markup.
 */
@NullMarked
package dev.benchline.report.comment;

import org.jspecify.annotations.NullMarked;
