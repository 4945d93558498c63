package dev.benchline.app;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Strings;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import com.google.inject.TypeLiteral;
import dev.benchline.app.config.CommentConfig;
import dev.benchline.compare.review.PullRequest;
import dev.benchline.compare.review.Review;
import dev.benchline.compare.review.ReviewInputs;
import dev.benchline.compare.review.Reviewer;
import dev.benchline.compare.review.Topic;
import dev.benchline.core.BenchlineException;
import dev.benchline.report.Report;
import dev.benchline.report.comment.CommentWriter;
import dev.benchline.report.comment.Links;
import dev.benchline.report.publish.Job;
import dev.benchline.report.publish.Patience;
import dev.benchline.report.publish.PostOptions;
import dev.benchline.report.publish.Poster;
import dev.benchline.report.publish.Publisher;
import dev.benchline.report.view.ReviewView;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Writes and posts the comment of one pull request. A setting that is null comes from {@code
 * benchline.toml} or from CI.
 */
public final class Comments {
  private final Services services;
  private @Nullable String forge;
  private Job job = Job.UNKNOWN;
  private String commit = "";
  private @Nullable String title;
  private @Nullable String key;
  private @Nullable Integer top;
  private @Nullable Path template;
  private String reportUrl = "";

  Comments(Services services) {
    this.services = services;
  }

  /** {@code github}, {@code gitlab} or a plug-in's. By default it is the forge whose CI this is. */
  @CanIgnoreReturnValue
  public Comments forge(@Nullable String value) {
    forge = value;
    return this;
  }

  /** What is known of the pull request and the build. CI fills in the rest. */
  @CanIgnoreReturnValue
  public Comments job(Job value) {
    job = value;
    return this;
  }

  /** The pull request's latest commit, by any name. */
  @CanIgnoreReturnValue
  public Comments commit(String value) {
    commit = value;
    return this;
  }

  @CanIgnoreReturnValue
  public Comments title(@Nullable String value) {
    title = value;
    return this;
  }

  /** A pull request has one comment for each key. By default it is the title. */
  @CanIgnoreReturnValue
  public Comments key(@Nullable String value) {
    key = value;
    return this;
  }

  /** The most rows of each table. */
  @CanIgnoreReturnValue
  public Comments top(@Nullable Integer value) {
    top = value;
    return this;
  }

  /** A FreeMarker template to lay the comment out with. */
  @CanIgnoreReturnValue
  public Comments template(@Nullable Path value) {
    template = value;
    return this;
  }

  /** Where the full report can be read. */
  @CanIgnoreReturnValue
  public Comments reportUrl(String value) {
    reportUrl = value;
    return this;
  }

  /**
   * Judges the new side's results.
   *
   * @param files saved {@code ab} results, or results files of the new side
   * @param bases the base of the results files; with none it is found in history
   */
  public Review review(List<String> files, List<String> bases) {
    ReviewInputs inputs = ReviewInputs.read(files, services.inputs(), services.store());
    if (inputs.runs().isEmpty() && !(bases.isEmpty() && services.settings.thresholds.isEmpty())) {
      throw new BenchlineException(
          "an ab result has its own base and verdicts; give --base and --threshold to \"benchline ab\"");
    }
    PullRequest found = job().pullRequest();
    String branch =
        services.settings.branch == null
            ? Strings.emptyToNull(found.baseBranch())
            : services.settings.branch;
    CommentConfig config = services.config().comment();
    return new Reviewer(
            head -> new Comparing(services).compare(bases, head, branch), config.variantTags())
        .review(
            topic(config.title(), config.key()),
            new PullRequest(0, "", "", Strings.nullToEmpty(branch)).or(found),
            inputs);
  }

  /** The comment, in markdown, cut to the size that the forge takes. */
  public String text(Review review) {
    return writer().write(review, links(), publisher().maxCommentBytes());
  }

  public Report fullReport(Review review) {
    Links links = links();
    return ReviewView.of(review, links.forReport()).linkedTo(links.series());
  }

  /** Gives what previews or posts the comment. {@link PostOptions} describes the parameters. */
  public Poster poster(Review review, boolean onlyChanges, boolean paste, String author) {
    return new Poster(
        publisher(),
        job(),
        review.about(topic(review.topic().title(), review.topic().key())),
        writer(),
        new PostOptions(
            onlyChanges, paste, reportUrl, author, services.config().site().seriesUrl()));
  }

  /** Posts with the token that the variables hold. {@code timeout} is for each answer. */
  public Poster.Result post(Poster poster, Duration timeout) {
    return poster.post(
        services.environment.variables(),
        Patience.real(timeout, services.settings.progress::note),
        services.settings.warnings);
  }

  /** A title stands for its key unless one was chosen. */
  private Topic topic(@Nullable String knownTitle, @Nullable String knownKey) {
    String chosen = requireNonNullElse(title, requireNonNullElse(knownTitle, Topic.DEFAULT_TITLE));
    return new Topic(chosen, requireNonNullElse(key, requireNonNullElse(knownKey, chosen)));
  }

  private Links links() {
    return job()
        .links(publisher())
        .withFullReport(reportUrl)
        .withSeries(services.config().site().seriesUrl());
  }

  private CommentWriter writer() {
    CommentConfig config = services.config().comment();
    return new CommentWriter(
        requireNonNullElse(top, config.top()),
        template == null ? config.template() : services.environment.locate(template));
  }

  private Publisher publisher() {
    return services.extensions().named(TypeLiteral.get(Publisher.class)).values().stream()
        .filter(one -> forge == null && one.job(services.environment.variables()).isPresent())
        .findFirst()
        .orElseGet(
            () -> services.named(Publisher.class, "forge", requireNonNullElse(forge, "github")));
  }

  private Job job() {
    String id = commit.isEmpty() ? "" : services.project().revision(commit);
    if (!id.isEmpty() && !PullRequest.isCommit(id)) {
      throw new BenchlineException("--commit " + commit + " is not a commit here; give its id");
    }
    return job.about(new PullRequest(0, id, "", "").or(job.pullRequest()))
        .or(publisher().job(services.environment.variables()).orElse(Job.UNKNOWN));
  }
}
