/**
 * Earlier revisions of a suite or a compiler, in git worktrees inside the store. The user's
 * checkout is only read.
 */
@NullMarked
package dev.benchline.runner.revision;

import org.jspecify.annotations.NullMarked;
