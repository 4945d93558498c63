/**
 * Asks the {@code git} program about a repository. Libraries that stand in for it fail on partial
 * clones and on SHA-256 repositories, and cannot make worktrees.
 */
@NullMarked
package dev.benchline.core.git;

import org.jspecify.annotations.NullMarked;
