/**
 * Readers for other tools' results. All keep to the same rules: times become nanoseconds, a failure
 * is never a time, a summary is never turned into samples, and unknown fields are passed over.
 */
@NullMarked
package dev.benchline.core.importer;

import org.jspecify.annotations.NullMarked;
