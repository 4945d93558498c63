/**
 * Carries a store's records to and from a place that outlives a CI job. A record is an immutable
 * file with a name of its own, so merging two stores is a union and never has a conflict.
 */
@NullMarked
package dev.benchline.core.sync;

import org.jspecify.annotations.NullMarked;
