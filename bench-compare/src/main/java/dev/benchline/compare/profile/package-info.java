/**
 * Says where the time went between two profiles, and which rank of a cluster to look at. One
 * profile a side shows no noise, so nothing here is a verdict.
 */
@NullMarked
package dev.benchline.compare.profile;

import org.jspecify.annotations.NullMarked;
