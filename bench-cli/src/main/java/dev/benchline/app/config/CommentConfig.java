package dev.benchline.app.config;

import com.google.common.base.Splitter;
import com.google.common.primitives.Ints;
import dev.benchline.compare.review.VariantTags;
import dev.benchline.core.BenchlineException;
import dev.benchline.report.comment.CommentWriter;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * The {@code [comment]} table. Null stands for a key that is not there.
 *
 * @param top the most rows of each table
 */
public record CommentConfig(
    @Nullable String title,
    @Nullable String key,
    int top,
    @Nullable Path template,
    VariantTags variantTags) {
  static final CommentConfig DEFAULT =
      new CommentConfig(null, null, CommentWriter.DEFAULT_TOP, null, VariantTags.NONE);

  static CommentConfig read(TomlTable table, Path file) {
    table.allowing("title", "key", "top", "template", "variant-tags");
    return new CommentConfig(
        table.text("title").orElse(null),
        table.text("key").orElse(null),
        table.has("top") ? table.required("top", CommentConfig::rows) : DEFAULT.top,
        table.text("template").map(file::resolveSibling).orElse(null),
        new VariantTags(
            table.texts(
                "variant-tags", Splitter.onPattern("[,\\s]").omitEmptyStrings()::splitToList)));
  }

  private static int rows(String text) {
    Integer rows = Ints.tryParse(text.strip());
    if (rows == null || rows < 1) {
      throw new BenchlineException("\"top\" must be a whole number of rows, at least 1");
    }
    return rows;
  }
}
