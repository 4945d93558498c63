/** Profiles of accelerators and hosts, and readers for them. */
@NullMarked
package dev.benchline.core.profile;

import org.jspecify.annotations.NullMarked;
