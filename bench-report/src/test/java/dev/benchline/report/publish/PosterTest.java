package dev.benchline.report.publish;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.Iterables;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.benchline.compare.review.PullRequest;
import dev.benchline.compare.review.Review;
import dev.benchline.compare.review.Topic;
import dev.benchline.core.BenchlineException;
import dev.benchline.core.StandInForge;
import dev.benchline.core.StandInForge.Answer;
import dev.benchline.report.Reviews;
import dev.benchline.report.comment.CommentWriter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;

@ParameterizedClass
@ValueSource(strings = {"github", "gitlab"})
class PosterTest {
  private static final Review SLOWER = Reviews.changedBy(2, List.of("gemm"));
  private static final Review SAME = Reviews.changedBy(1, List.of("gemm"));
  private static final Instant NOW = Instant.ofEpochSecond(1_000_000);

  private final String kind;
  private final StandInForge forge;
  private final List<Long> pauses = new ArrayList<>();
  private final List<String> warnings = new ArrayList<>();
  private final Map<String, String> environment =
      new HashMap<>(
          Map.of(
              "GITHUB_TOKEN",
              StandInForge.TOKEN,
              "GITLAB_TOKEN",
              StandInForge.TOKEN + "\n",
              "BENCHLINE_GIST_TOKEN",
              StandInForge.GIST_TOKEN));

  @TempDir Path folder;

  private Duration timeout = Duration.ofMinutes(1);
  private PullRequest event = new PullRequest(0, Reviews.HEAD, "", "");

  PosterTest(String kind) throws IOException {
    this.kind = kind;
    forge = new StandInForge(kind);
    forge.head = Reviews.HEAD;
  }

  @AfterEach
  void stop() {
    forge.close();
  }

  @CanIgnoreReturnValue
  private Poster.Result post(Review review, PostOptions options) {
    Job job =
        new Job(
            forge.api() + "/",
            "team/kernels",
            forge.url(),
            event,
            "",
            Optional.of(folder.resolve("summary")),
            forge.url() + "/run");
    return new Poster(
            kind.equals("github") ? new GitHub() : new GitLab(),
            job,
            review,
            new CommentWriter(10_000, null),
            options)
        .post(
            environment,
            new Patience(
                timeout, Clock.fixed(NOW, ZoneOffset.UTC), pause -> pauses.add(pause.toSeconds())),
            warnings::add);
  }

  @CanIgnoreReturnValue
  private Poster.Result post(Review review) {
    return post(review, PostOptions.DEFAULT);
  }

  private List<String> ownComments() {
    return forge.notes.stream()
        .filter(note -> note.author().equals(forge.self()))
        .map(StandInForge.Note::body)
        .toList();
  }

  private void assertRefused(String... words) {
    assertThatThrownBy(() -> post(SLOWER))
        .isInstanceOf(BenchlineException.class)
        .hasMessageContainingAll(words)
        .hasMessageNotContaining(StandInForge.TOKEN);
    assertThat(forge.notes).isEmpty();
  }

  @Test
  void itsOwnCommentIsFoundAmongPagesOfOthers() throws IOException {
    for (int i = 0; i < 230; i++) {
      forge.add(i % 2 == 0 ? "hidden" : "someone", "quoted <!-- benchline comment linux -->");
    }
    post(
        Reviews.changedBy(2, List.of("<!-- benchline comment linux -->"))
            .about(new Topic("Other", "mac")));

    assertThat(post(SLOWER)).isEqualTo(Poster.Result.CREATED);
    assertThat(post(SAME)).isEqualTo(Poster.Result.UPDATED);

    assertThat(ownComments())
        .satisfiesExactly(
            other -> assertThat(other).contains("Other"),
            own -> assertThat(own).contains("no change", "/run)"));
    assertThat(folder.resolve("summary"))
        .content(UTF_8)
        .contains("### Regressed timings", "### Similar timings");
    assertThat(warnings).isEmpty();
  }

  @Test
  void onlyChangesMakesNoCommentButCorrectsAnEarlierOne() {
    PostOptions onlyChanges = new PostOptions(true, false, "", "", "");

    assertThat(post(SAME, onlyChanges)).isEqualTo(Poster.Result.NOT_NEEDED);
    assertThat(post(SLOWER, onlyChanges)).isEqualTo(Poster.Result.CREATED);
    post(SAME, onlyChanges);

    assertThat(ownComments()).singleElement().asString().contains("no change");
  }

  @Test
  void resultsOfAnotherCommitOrPullRequestAreRefused() {
    forge.head = Reviews.BASE;
    assertRefused("pull request 7 is at 2b2b2b2b2b", "stale");
    event = new PullRequest(0, Reviews.BASE, "", "");
    assertRefused("the results are for 1a1a1a1a1a");
    forge.head = Reviews.HEAD;
    event = new PullRequest(8, Reviews.HEAD, "", "");
    assertRefused("this job is for 8");
    event = PullRequest.UNKNOWN;
    assertRefused("--commit");
    assertThat(folder.resolve("summary")).doesNotExist();
  }

  @Test
  void aCreateThatArrivedButTimedOutIsNotRepeated() {
    timeout = Duration.ofSeconds(2);
    forge.onNext(
        "POST", proper -> proper.get().status() == 201 ? null : Answer.of(400, "not made"));

    post(SLOWER);

    assertThat(forge.requests).filteredOn(request -> request.startsWith("POST")).hasSize(1);
    assertThat(ownComments()).hasSize(1);
  }

  @Test
  void aCreateThatArrivesLateLeavesOneComment() {
    forge.onNext("POST", proper -> Answer.of(502, "Bad Gateway"));
    forge.onNext(
        "POST",
        proper -> {
          forge.add(forge.self(), "late <!-- benchline comment linux -->");
          return proper.get();
        });

    post(SLOWER);

    assertThat(ownComments()).singleElement().asString().contains("gemm");
    assertThat(pauses).containsExactly(5L, 1L, 1L, 1L);
  }

  @Test
  void rateLimitsAreWaitedOutAsTheForgeAsks() {
    forge.onNext(
        "GET",
        proper ->
            Answer.of(
                403,
                "",
                "Retry-After",
                "7",
                "X-RateLimit-Remaining",
                "0",
                "X-RateLimit-Reset",
                "1000500"));
    forge.onNext(
        "GET",
        proper -> Answer.of(403, "", "X-RateLimit-Remaining", "0", "X-RateLimit-Reset", "1000020"));
    forge.onNext("GET", proper -> Answer.of(429, "", "RateLimit-Reset", "1000030"));
    forge.onNext(
        "POST",
        proper ->
            Answer.of(
                403,
                "You have exceeded a secondary rate limit",
                "X-RateLimit-Remaining",
                "9",
                "X-RateLimit-Reset",
                "1000500"));
    forge.onNext("POST", proper -> Answer.of(429, ""));

    post(SLOWER);

    assertThat(pauses).containsExactly(7L, 21L, 31L, 60L, 1L, 120L, 1L);
    assertThat(ownComments()).hasSize(1);
  }

  @Test
  void refusalsAreNotRetriedAndFaultsOnlyAFewTimes() {
    forge.onNext("POST", proper -> Answer.of(403, "No access for " + StandInForge.TOKEN));
    assertRefused("403 No access for ***", "lacks the permission");
    forge.onNext("GET", proper -> Answer.of(429, "", "Retry-After", "3000"));
    assertRefused("run the job again in 51 minutes");
    assertThat(pauses).isEmpty();
    for (int i = 0; i < Api.MAX_ATTEMPTS; i++) {
      forge.onNext("GET", proper -> Answer.of(503, "Unavailable"));
    }
    assertRefused("503 Unavailable");
    assertThat(pauses).containsExactly(1L, 2L, 4L);
  }

  @Test
  void theTokenFollowsRedirectsAndPagesOnlyOnItsOwnHost() throws IOException {
    try (StandInForge elsewhere = new StandInForge(kind)) {
      forge.onNext("GET", proper -> Answer.of(302, "", "Location", elsewhere.api() + "/user"));
      assertRefused("the token is only for " + forge.url());
      forge.onNext("GET", Supplier::get);
      forge.onNext("GET", Supplier::get);
      forge.onNext(
          "GET",
          proper ->
              new Answer(
                  200, List.of(), Map.of("Link", "<" + elsewhere.api() + "/user>; rel=\"next\"")));
      assertRefused("the token is only for");
      assertThat(elsewhere.requests).isEmpty();
    }
    forge.onNext(
        "POST",
        proper ->
            Answer.of(
                301,
                "",
                "Location",
                Iterables.getLast(forge.requests).substring("POST ".length())));

    post(SLOWER);

    assertThat(ownComments()).hasSize(1);
  }

  @Test
  void aBadTokenIsNamedAndNeverShown() {
    environment.replaceAll((name, value) -> "wrong");
    assertRefused("401", "_TOKEN is wrong");
    environment.replaceAll((name, value) -> StandInForge.TOKEN + "\nmore");
    assertRefused("_TOKEN holds a space");
    environment.clear();
    assertRefused("no token; set");
  }

  @Test
  void aHugeReviewFitsTheCommentTheSummaryAndThePaste() throws IOException {
    Files.writeString(folder.resolve("summary"), "x".repeat(1000));

    post(Reviews.manyRegressions(1600, 95), new PostOptions(false, true, "", "", ""));

    assertThat(ownComments())
        .singleElement()
        .asString()
        .contains("1600 suspected slower", "size limit", "/paste/1)");
    assertThat(forge.pastes).singleElement().asString().contains(" of 1600)");
    assertThat(Files.size(folder.resolve("summary"))).isBetween(1_040_000L, 1L << 20);
  }

  @Test
  void theCommentIsPostedEvenIfThePasteFails() {
    forge.onNext("POST", proper -> Answer.of(403, "Forbidden"));

    post(SLOWER, new PostOptions(false, true, "", "", ""));

    assertThat(ownComments()).hasSize(1);
    assertThat(warnings).singleElement().asString().startsWith("the full report was not stored");
  }
}
