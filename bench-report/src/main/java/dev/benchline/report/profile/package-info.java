/** Shows profiles: their top rows for people, and all their rows for programs. */
@NullMarked
package dev.benchline.report.profile;

import org.jspecify.annotations.NullMarked;
