package dev.benchline.report.publish;

import dev.benchline.core.BenchlineException;
import dev.benchline.core.JsonFields;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/** A pull request on GitHub, whose comments are those of the issue with its number. */
record GitHubDiscussion(Api api, Supplier<Api> gists, String repository, int number)
    implements Discussion {
  private static final String ACTIONS_BOT = "github-actions[bot]";

  @Override
  public String headCommit() {
    return api.get(repository + "/pulls/" + number).object("head").text("sha");
  }

  /** The token of a job, or of an app, may not ask who it is. */
  @Override
  public String self() {
    try {
      return api.get("/user").text("login");
    } catch (Api.Refusal refusal) {
      return ACTIONS_BOT;
    }
  }

  @Override
  public List<Comment> comments() {
    return api.list(commentsPath()).stream().map(GitHubDiscussion::comment).toList();
  }

  @Override
  public Optional<Comment> create(String body) {
    return api.create(commentsPath(), Map.of("body", body)).map(GitHubDiscussion::comment);
  }

  @Override
  public void update(Comment comment, String body) {
    api.change("PATCH", path(comment), Map.of("body", body));
  }

  @Override
  public void delete(Comment comment) {
    api.delete(path(comment));
  }

  @Override
  public String paste(String title, String markdown) {
    return gists
        .get()
        .create(
            "/gists",
            Map.of(
                "description",
                title,
                "public",
                false,
                "files",
                Map.of("report.md", Map.of("content", markdown))))
        .orElseThrow(() -> new BenchlineException("the forge did not answer"))
        .text("html_url");
  }

  private String commentsPath() {
    return repository + "/issues/" + number + "/comments";
  }

  private String path(Comment comment) {
    return repository + "/issues/comments/" + comment.id();
  }

  /** A deleted user's comment has no author. */
  private static Comment comment(JsonFields json) {
    return new Comment(
        (long) json.number("id"),
        json.has("user") ? json.object("user").text("login") : "",
        json.text("body", ""));
  }
}
