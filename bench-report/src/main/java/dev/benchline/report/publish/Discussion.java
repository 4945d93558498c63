package dev.benchline.report.publish;

import dev.benchline.core.BenchlineException;
import java.util.List;
import java.util.Optional;

/**
 * The comments on one pull request. Methods throw {@link BenchlineException} when the forge
 * refuses.
 */
public interface Discussion {
  record Comment(long id, String author, String body) {}

  /** The pull request's latest commit. */
  String headCommit();

  /** The name that the token posts under. */
  String self();

  /** Everyone's, oldest first. */
  List<Comment> comments();

  /** Empty if there was no answer, so that the comment may or may not exist. */
  Optional<Comment> create(String body);

  void update(Comment comment, String body);

  void delete(Comment comment);

  /** Stores a markdown page as a gist or the like, and gives its address. */
  String paste(String title, String markdown);
}
