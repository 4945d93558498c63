package dev.benchline.cli;

import static java.util.Objects.requireNonNullElse;

import dev.benchline.cli.config.CommentConfig;
import dev.benchline.cli.config.Project;
import dev.benchline.compare.review.PullRequest;
import dev.benchline.compare.review.Topic;
import dev.benchline.core.BenchlineException;
import dev.benchline.report.comment.CommentWriter;
import dev.benchline.report.publish.Job;
import dev.benchline.report.publish.Publisher;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Map;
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

  /** Flags win over {@code known}. A title stands for its key unless one was chosen. */
  Topic topic(@Nullable String knownTitle, @Nullable String knownKey) {
    String chosen = requireNonNullElse(title, requireNonNullElse(knownTitle, Topic.DEFAULT_TITLE));
    return new Topic(chosen, requireNonNullElse(key, requireNonNullElse(knownKey, chosen)));
  }

  CommentWriter writer(Project project) {
    CommentConfig config = project.config().comment();
    return new CommentWriter(
        requireNonNullElse(top, config.top()), template == null ? config.template() : template);
  }

  Publisher publisher(Context context) {
    Map<String, Publisher> all = context.publishers();
    Optional<Publisher> running =
        forge == null
            ? all.values().stream().filter(one -> one.job(System.getenv()).isPresent()).findFirst()
            : Optional.empty();
    return running
        .or(
            () ->
                Optional.ofNullable(
                    all.get(requireNonNullElse(forge, "github").toLowerCase(Locale.ROOT))))
        .orElseThrow(
            () ->
                new BenchlineException(
                    "unknown forge \""
                        + forge
                        + "\"; the forges are "
                        + String.join(", ", all.keySet())));
  }

  Job job(Publisher publisher, Project project) {
    String id = commit.isEmpty() ? "" : project.revision(commit);
    if (!id.isEmpty() && !PullRequest.isCommit(id)) {
      throw new BenchlineException("--commit " + commit + " is not a commit here; give its id");
    }
    return new Job(
            "", "", projectUrl, new PullRequest(number, id, "", ""), buildUrl, Optional.empty(), "")
        .or(publisher.job(System.getenv()).orElse(Job.UNKNOWN));
  }
}
