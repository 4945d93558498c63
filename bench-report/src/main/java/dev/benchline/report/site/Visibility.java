package dev.benchline.report.site;

import dev.benchline.compare.ab.AbFile;
import dev.benchline.compare.ab.AbResult;
import dev.benchline.compare.history.Trend;
import dev.benchline.core.privacy.Redaction;
import dev.benchline.report.view.FailureText;
import java.util.Optional;
import java.util.stream.Stream;

/** What a site may show. Results of uncommitted work hold source that nobody has published. */
record Visibility(Redaction redaction, boolean uncommitted) {
  /** A result as it may be shown; empty if it may not. */
  Optional<AbResult> of(AbResult result) {
    boolean dirty =
        Stream.of(result.comparisons().base(), result.comparisons().head())
            .anyMatch(side -> side.run().revision().dirty());
    return dirty && !uncommitted
        ? Optional.empty()
        : Optional.of(AbFile.redacted(result, redaction));
  }

  /** The message of a point that failed. An earlier release stored these as they were printed. */
  Optional<String> failure(Trend trend, int point) {
    return trend.failure(point).map(redaction::of).map(FailureText::of);
  }
}
