package dev.benchline.report;

import com.google.common.collect.Lists;
import dev.benchline.compare.review.PullRequest;
import dev.benchline.compare.review.Review;
import dev.benchline.compare.review.ReviewInputs;
import dev.benchline.compare.review.Reviewer;
import dev.benchline.compare.review.Topic;
import dev.benchline.compare.review.VariantTags;
import dev.benchline.compare.verdict.Comparer;
import dev.benchline.compare.verdict.Side;
import dev.benchline.core.Fixtures;
import dev.benchline.core.result.Measurement;
import dev.benchline.core.result.Run;
import java.util.List;
import java.util.stream.IntStream;

/** Reviews for tests. */
public final class Reviews {
  public static final String HEAD = "1a".repeat(20);
  public static final String BASE = "2b".repeat(20);

  private Reviews() {}

  /** An empty {@code base} stands for none. */
  public static Review of(List<Measurement> base, List<Measurement> head) {
    Run before = Fixtures.runOf(BASE, base.toArray(Measurement[]::new));
    ReviewInputs inputs =
        new ReviewInputs(
            List.of(),
            List.of(
                new ReviewInputs.Named<>(
                    "new.json", Fixtures.runOf(HEAD, head.toArray(Measurement[]::new)))));
    return new Reviewer(
            side -> new Comparer().compare(new Side("base", before), side), VariantTags.NONE)
        .review(new Topic("Kernels", "linux"), new PullRequest(7, HEAD, "", "main"), inputs);
  }

  /** Each benchmark's time is multiplied by {@code factor}. */
  public static Review changedBy(double factor, List<String> names) {
    return of(
        Lists.transform(names, name -> Fixtures.timing(name, 1e6)),
        Lists.transform(names, name -> Fixtures.timing(name, 1e6 * factor)));
  }

  public static Review manyRegressions(int count, int nameParts) {
    return changedBy(
        2, IntStream.range(0, count).mapToObj(i -> "行列/".repeat(nameParts) + i).toList());
  }
}
