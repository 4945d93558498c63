package dev.benchline.report.publish;

import dev.benchline.core.BenchlineException;
import dev.benchline.core.JsonFields;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A merge request on GitLab, whose comments are called notes. */
record GitLabDiscussion(Api api, String project, int number) implements Discussion {
  @Override
  public String headCommit() {
    return api.get(mergeRequest()).text("sha");
  }

  @Override
  public String self() {
    return api.get("/user").text("username");
  }

  @Override
  public List<Comment> comments() {
    return api.list(mergeRequest() + "/notes?sort=asc&order_by=created_at").stream()
        .filter(note -> !note.flag("system", false))
        .map(GitLabDiscussion::comment)
        .toList();
  }

  @Override
  public Optional<Comment> create(String body) {
    return api.create(mergeRequest() + "/notes", Map.of("body", body))
        .map(GitLabDiscussion::comment);
  }

  @Override
  public void update(Comment comment, String body) {
    api.change("PUT", path(comment), Map.of("body", body));
  }

  @Override
  public void delete(Comment comment) {
    api.delete(path(comment));
  }

  @Override
  public String paste(String title, String markdown) {
    return api.create(
            project + "/snippets",
            Map.of(
                "title",
                title,
                "visibility",
                "private",
                "files",
                List.of(Map.of("file_path", "report.md", "content", markdown))))
        .orElseThrow(() -> new BenchlineException("the forge did not answer"))
        .text("web_url");
  }

  private String mergeRequest() {
    return project + "/merge_requests/" + number;
  }

  private String path(Comment comment) {
    return mergeRequest() + "/notes/" + comment.id();
  }

  private static Comment comment(JsonFields json) {
    return new Comment(
        (long) json.number("id"), json.object("author").text("username"), json.text("body", ""));
  }
}
