/**
 * Profiles: how long each kernel and each host call took, by step and by rank, and their readers.
 * Times are whole nanoseconds. Bad events are dropped, and counted in the profile's warnings.
 */
@NullMarked
package dev.benchline.core.profile;

import org.jspecify.annotations.NullMarked;
