/**
 * Says why a build is slower. Each kind of evidence is a difference between the two builds, with
 * its figures; the ranking says which is most likely to matter, and claims no more than that.
 */
@NullMarked
package dev.benchline.compare.explain;

import org.jspecify.annotations.NullMarked;
