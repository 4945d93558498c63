package dev.benchline.report.publish;

import dev.benchline.core.BenchlineException;
import dev.benchline.report.comment.Marker;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/** The one comment that an author keeps on a pull request under one marker. */
final class OwnComment {
  private static final Duration SETTLING = Duration.ofSeconds(5);

  private final Discussion discussion;
  private final String author;
  private final Marker marker;
  private final Patience patience;
  private final Consumer<String> warnings;

  OwnComment(
      Discussion discussion,
      String author,
      Marker marker,
      Patience patience,
      Consumer<String> warnings) {
    this.discussion = discussion;
    this.author = author;
    this.marker = marker;
    this.patience = patience;
    this.warnings = warnings;
  }

  /** Oldest first. There are several only after a race. */
  List<Discussion.Comment> find() {
    return discussion.comments().stream()
        .filter(comment -> comment.author().equalsIgnoreCase(author) && marker.isOn(comment.body()))
        .toList();
  }

  void create(String body) {
    for (int attempt = 1; attempt <= Api.MAX_ATTEMPTS; attempt++) {
      Optional<Discussion.Comment> created = discussion.create(body);
      if (created.isEmpty()) {
        patience.pause().accept(SETTLING);
      } else if (!created.get().author().equalsIgnoreCase(author)) {
        warnings.accept(
            "the comment's author is "
                + created.get().author()
                + "; give that to --author, or the next run will not find it");
      }
      // A create that timed out may have arrived, and another job may have made one meanwhile.
      List<Discussion.Comment> found = find();
      if (!found.isEmpty()) {
        replace(found, body);
      }
      if (created.isPresent() || !found.isEmpty()) {
        return;
      }
    }
    throw new BenchlineException(
        "the forge did not answer "
            + Api.MAX_ATTEMPTS
            + " requests to create the comment; run the job again");
  }

  /** Leaves the oldest, with this body. */
  void replace(List<Discussion.Comment> found, String body) {
    if (!found.get(0).body().strip().equals(body.strip())) {
      discussion.update(found.get(0), body);
    }
    found.stream().skip(1).forEach(discussion::delete);
  }
}
