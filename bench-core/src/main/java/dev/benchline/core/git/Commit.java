package dev.benchline.core.git;

import dev.benchline.core.Internal;
import java.time.Instant;

/** A commit, with the first line of its message. */
@Internal
public record Commit(String id, Instant made, String subject) {}
