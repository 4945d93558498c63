/**
 * Posts comments to forges. The review comes from a job that ran a stranger's code, so every
 * address, and the commit that it must be about, comes from the posting job instead.
 */
@NullMarked
package dev.benchline.report.publish;

import org.jspecify.annotations.NullMarked;
