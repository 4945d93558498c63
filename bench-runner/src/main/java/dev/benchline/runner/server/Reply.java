package dev.benchline.runner.server;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** A server's answer: its lines, and its message if the command failed. */
record Reply(List<String> lines, @Nullable String failure) {}
