package dev.benchline.cli;

import dev.benchline.app.Comments;
import dev.benchline.compare.review.PullRequest;
import dev.benchline.compare.review.Topic;
import dev.benchline.report.comment.CommentWriter;
import dev.benchline.report.publish.Job;
import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/**
 * The flags that shape a comment, and say which change it is for. What they leave open, CI fills
 * in.
 */
final class CommentFlags {
  @Option(
      names = "--title",
      paramLabel = "TEXT",
      description = "The comment's title. Default: " + Topic.DEFAULT_TITLE + ".")
  @Nullable String title;

  @Option(
      names = "--key",
      paramLabel = "TEXT",
      description = "A pull request has one comment for each key. Default: the title.")
  @Nullable String key;

  @Option(
      names = "--top",
      converter = FlagValues.Positive.class,
      paramLabel = "N",
      description = "The most rows of each table. Default: " + CommentWriter.DEFAULT_TOP + ".")
  @Nullable Integer top;

  @Option(
      names = "--template",
      paramLabel = "FILE",
      description = "A FreeMarker template to lay the comment out with.")
  @Nullable Path template;

  @Option(
      names = "--forge",
      paramLabel = "NAME",
      description = "github or gitlab. Default: the one whose CI this is, else github.")
  @Nullable String forge;

  @Option(
      names = "--pull-request",
      converter = FlagValues.NotNegative.class,
      paramLabel = "N",
      description = "The pull request's number. This and the next three are found in CI.")
  int number;

  @Option(names = "--commit", paramLabel = "REV", description = "The pull request's latest commit.")
  String commit = "";

  @Option(
      names = "--project-url",
      paramLabel = "URL",
      description = "The repository's page, to link commits.")
  String projectUrl = "";

  @Option(
      names = "--build-url",
      paramLabel = "URL",
      description = "The page of the build that measured.")
  String buildUrl = "";

  @Option(
      names = "--report-url",
      paramLabel = "URL",
      description = "Where the full report can be read.")
  String reportUrl = "";

  Comments comments(Context context, String apiUrl, String projectName) {
    return context
        .benchline()
        .comments()
        .forge(forge)
        .job(
            new Job(
                apiUrl,
                projectName,
                projectUrl,
                new PullRequest(number, "", "", ""),
                buildUrl,
                Optional.empty(),
                ""))
        .commit(commit)
        .title(title)
        .key(key)
        .top(top)
        .template(template)
        .reportUrl(reportUrl);
  }
}
