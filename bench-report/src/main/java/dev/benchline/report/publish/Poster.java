package dev.benchline.report.publish;

import com.google.common.base.Suppliers;
import com.google.common.primitives.Ints;
import dev.benchline.compare.review.PullRequest;
import dev.benchline.compare.review.Review;
import dev.benchline.core.BenchlineException;
import dev.benchline.core.result.Revision;
import dev.benchline.report.comment.CommentWriter;
import dev.benchline.report.comment.FullReport;
import dev.benchline.report.comment.Marker;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;

/**
 * Posts a review that another job wrote, if it is about the commit that this job's own event names.
 */
public final class Poster {
  private static final int MAX_SUMMARY_BYTES = 1 << 20;

  /** GitHub calls a larger file of a gist truncated. */
  private static final int MAX_PASTE_BYTES = 1_000_000;

  public enum Result {
    CREATED,
    UPDATED,
    NOT_NEEDED
  }

  private final Publisher publisher;
  private final Job job;
  private final Review review;
  private final CommentWriter writer;
  private final PostOptions options;

  /** Refuses a review that is not about the job's change. */
  public Poster(
      Publisher publisher, Job job, Review review, CommentWriter writer, PostOptions options) {
    PullRequest trusted = job.pullRequest();
    PullRequest claimed = review.pullRequest();
    if (!trusted.commit().isEmpty() && claimed.commit().isEmpty()) {
      throw new BenchlineException(
          "the results name no commit; give --commit to \"benchline comment\" too");
    } else if (!trusted.commit().isEmpty() && !trusted.isAt(claimed.commit())) {
      throw new BenchlineException(
          "the results are for "
              + shortened(claimed.commit())
              + ", but this job is for "
              + shortened(trusted.commit())
              + "; nothing was posted");
    } else if (trusted.number() != 0
        && claimed.number() != 0
        && trusted.number() != claimed.number()) {
      throw new BenchlineException(
          "the results are for pull request "
              + claimed.number()
              + ", but this job is for "
              + trusted.number()
              + "; nothing was posted");
    }
    this.publisher = publisher;
    this.job =
        job.about(
            new PullRequest(
                trusted.number() == 0 ? claimed.number() : trusted.number(),
                trusted.commit(),
                "",
                ""));
    this.review = review;
    this.writer = writer;
    this.options = options;
  }

  /** 0 if neither the job nor the review names one. */
  public int pullRequest() {
    return job.pullRequest().number();
  }

  /** What {@link #post} would send, short of the address of a gist or snippet. */
  public String comment() {
    return comment(Optional.empty());
  }

  /** The token is among the variables. */
  public Result post(
      Map<String, String> environment, Patience patience, Consumer<String> warnings) {
    String plain = comment();
    Discussion discussion = openAtHead(environment, patience);
    Supplier<FullReport> report =
        Suppliers.memoize(
            () -> new FullReport(review, job.links(publisher).withSeries(options.seriesUrl())));
    job.summary().ifPresent(file -> summarise(report.get(), file, warnings));
    OwnComment own =
        new OwnComment(
            discussion,
            options.author().isEmpty() ? discussion.self() : options.author(),
            new Marker(review.topic().key()),
            patience,
            warnings);
    List<Discussion.Comment> earlier = own.find();
    if (earlier.isEmpty() && options.onlyChanges() && !review.hasChanges()) {
      return Result.NOT_NEEDED;
    }
    String body = options.paste() ? comment(paste(report.get(), discussion, warnings)) : plain;
    if (earlier.isEmpty()) {
      own.create(body);
      return Result.CREATED;
    }
    own.replace(earlier, body);
    return Result.UPDATED;
  }

  /** The number may be the review's own claim, so this is what keeps it off other pull requests. */
  private Discussion openAtHead(Map<String, String> environment, Patience patience) {
    if (!PullRequest.isCommit(job.pullRequest().commit())) {
      throw new BenchlineException(
          "this job's commit is not known, and the file's word is not taken for it; give its id to --commit");
    } else if (pullRequest() == 0) {
      throw new BenchlineException("the pull request is not known; give --pull-request");
    }
    Discussion discussion = publisher.open(job, environment, patience);
    String head = discussion.headCommit();
    if (!job.pullRequest().isAt(head)) {
      throw new BenchlineException(
          "pull request "
              + pullRequest()
              + " is at "
              + shortened(head)
              + ", not at "
              + shortened(job.pullRequest().commit())
              + "; these results are stale or belong elsewhere, so nothing was posted");
    }
    return discussion;
  }

  private String comment(Optional<String> pasted) {
    String report =
        pasted.orElse(options.reportUrl().isEmpty() ? job.summaryUrl() : options.reportUrl());
    return writer.write(
        review,
        job.links(publisher).withSeries(options.seriesUrl()).withFullReport(report),
        publisher.maxCommentBytes());
  }

  /** The verdict matters more than the report, so it is posted even if this fails. */
  private Optional<String> paste(
      FullReport report, Discussion discussion, Consumer<String> warnings) {
    try {
      return Optional.of(
          discussion.paste(
              review.topic().title() + " of " + shortened(review.pullRequest().commit()),
              report
                  .within(MAX_PASTE_BYTES)
                  .orElseThrow(() -> new BenchlineException("it is too large"))));
    } catch (BenchlineException e) {
      warnings.accept("the full report was not stored: " + e.getMessage());
      return Optional.empty();
    }
  }

  private static void summarise(FullReport report, Path file, Consumer<String> warnings) {
    try {
      Optional<String> text =
          report.within(Ints.saturatedCast(MAX_SUMMARY_BYTES - 1 - file.toFile().length()));
      if (text.isPresent()) {
        Files.writeString(
            file, "\n" + text.get(), StandardOpenOption.CREATE, StandardOpenOption.APPEND);
      } else {
        warnings.accept("the job's summary has no room for the full report");
      }
    } catch (IOException e) {
      warnings.accept("the job's summary was not written: " + BenchlineException.describe(e));
    }
  }

  private static String shortened(String commit) {
    return PullRequest.isCommit(commit) ? Revision.label(commit).shortId() : "no known commit";
  }
}
