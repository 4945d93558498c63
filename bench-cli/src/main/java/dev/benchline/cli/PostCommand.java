package dev.benchline.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.benchline.app.Comments;
import dev.benchline.compare.review.Review;
import dev.benchline.compare.review.ReviewFile;
import dev.benchline.core.BenchlineException;
import dev.benchline.report.publish.Patience;
import dev.benchline.report.publish.Poster;
import java.nio.file.Path;
import java.time.Duration;
import picocli.CommandLine;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@CommandLine.Command(
    name = "post",
    header = "Post a comment to a pull request, or update the earlier one.",
    description = "The token is taken from GITHUB_TOKEN or GITLAB_TOKEN.",
    footer = {"", "Example:", "  benchline post review.json --only-changes"})
final class PostCommand implements Action {
  @Parameters(paramLabel = "FILE", description = "What \"comment --save\" wrote.")
  Path file;

  @Option(
      names = "--only-changes",
      description = "Make no new comment if nothing changed. An earlier one is still updated.")
  boolean onlyChanges;

  @Option(
      names = {"--gist", "--snippet"},
      description = "Also store the full report on the forge. A gist needs BENCHLINE_GIST_TOKEN.")
  boolean paste;

  @Option(names = "--dry-run", description = "Print the comment, and send nothing.")
  boolean dryRun;

  @Mixin CommentFlags commentFlags;

  @Option(
      names = "--api-url",
      paramLabel = "URL",
      description = "The root of the forge's API. It is found in CI.")
  String apiUrl = "";

  @Option(
      names = "--project",
      paramLabel = "NAME",
      description = "The repository, as OWNER/NAME. It is found in CI.")
  String projectName = "";

  @Option(
      names = "--author",
      paramLabel = "NAME",
      description = "The name that the token posts under. Only a GitHub App needs it.")
  String author = "";

  @Option(
      names = "--timeout",
      paramLabel = "SECONDS",
      description = "The most time to wait for each answer. Default: 30.")
  Duration timeout = Patience.DEFAULT_TIMEOUT;

  @Override
  public int execute(Context context) {
    if (timeout.isNegative() || timeout.isZero()) {
      throw new BenchlineException("--timeout must be above 0");
    }
    Comments comments = commentFlags.comments(context, apiUrl, projectName);
    Review review = ReviewFile.read(context.environment().locate(file));
    Poster poster = comments.poster(review, onlyChanges, paste, author);
    Outputs outputs = context.outputs();
    String text =
        dryRun
            ? preview(poster, review, outputs)
            : sentence(comments.post(poster, timeout)).formatted(poster.pullRequest());
    outputs.print(out -> out.write(text.getBytes(UTF_8)));
    return ExitCode.DONE;
  }

  private String preview(Poster poster, Review review, Outputs outputs) {
    String action =
        onlyChanges && !review.hasChanges()
            ? "Nothing changed, so this would only replace an earlier comment"
            : "This would be posted";
    outputs
        .messages()
        .println(
            action
                + (poster.pullRequest() == 0 ? "" : " on pull request " + poster.pullRequest())
                + ":");
    return poster.comment();
  }

  private static String sentence(Poster.Result result) {
    return switch (result) {
      case CREATED -> "Posted a comment on pull request %d.\n";
      case UPDATED -> "Updated the comment on pull request %d.\n";
      case NOT_NEEDED -> "Nothing changed, so pull request %d gets no comment.\n";
    };
  }
}
