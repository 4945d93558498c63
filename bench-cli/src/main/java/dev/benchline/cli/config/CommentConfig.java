package dev.benchline.cli.config;

import java.nio.file.Path;

/** The {@code [comment]} table. */
public record CommentConfig() {
  static final CommentConfig DEFAULT = new CommentConfig();

  static CommentConfig read(TomlTable table, Path file) {
    table.allowing();
    return DEFAULT;
  }
}
