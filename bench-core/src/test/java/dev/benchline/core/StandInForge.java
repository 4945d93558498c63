package dev.benchline.core;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Splitter;
import com.google.common.base.Strings;
import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.Iterables;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Lists;
import com.google.common.collect.Multimaps;
import com.google.common.net.InetAddresses;
import com.sun.net.httpserver.Headers;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;

/**
 * GitHub's or GitLab's comment API on loopback, with pull request 7 of team/kernels. It enforces
 * the forge's rules.
 */
public final class StandInForge implements AutoCloseable {
  public static final String TOKEN = "secret-token-1234";
  public static final String GIST_TOKEN = "secret-gist-5678";

  public record Note(long id, String author, String body) {}

  public record Answer(int status, Object body, Map<String, String> headers) {
    public static Answer of(int status, String message, String... headers) {
      Map<String, String> map = new HashMap<>();
      for (int i = 0; i < headers.length; i += 2) {
        map.put(headers[i], headers[i + 1]);
      }
      return new Answer(status, Map.of("message", message), map);
    }
  }

  /** Stands between a request and its proper answer. Null is for never answering. */
  public interface Fault {
    Answer instead(Supplier<Answer> proper);
  }

  public final List<Note> notes = new CopyOnWriteArrayList<>();
  public final List<String> pastes = new CopyOnWriteArrayList<>();
  public final List<String> requests = new CopyOnWriteArrayList<>();
  public volatile String head = "";

  private final boolean gitHub;
  private final HttpServer server;
  private final ListMultimap<String, Fault> faults =
      Multimaps.synchronizedListMultimap(ArrayListMultimap.create());
  private final AtomicLong ids = new AtomicLong(5_000_000_000L);

  public StandInForge(String kind) throws IOException {
    gitHub = kind.equals("github");
    server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext("/", this::handle);
    server.start();
  }

  public String url() {
    return "http://"
        + InetAddresses.toUriString(server.getAddress().getAddress())
        + ":"
        + server.getAddress().getPort();
  }

  public String api() {
    return url() + root();
  }

  public String self() {
    return gitHub ? "github-actions[bot]" : "project_1_bot";
  }

  public void add(String author, String body) {
    notes.add(new Note(ids.incrementAndGet(), author, body));
  }

  /** For the next request with this method that has no fault yet. */
  public void onNext(String method, Fault fault) {
    faults.put(method, fault);
  }

  private String root() {
    return gitHub ? "/api/v3" : "/api/v4";
  }

  private void handle(HttpExchange exchange) throws IOException {
    String method = exchange.getRequestMethod();
    JsonNode body = Json.MAPPER.readTree(exchange.getRequestBody());
    requests.add(method + " " + exchange.getRequestURI());
    Fault fault = faults.containsKey(method) ? faults.get(method).remove(0) : Supplier::get;
    Answer answer = fault.instead(() -> answer(exchange, body));
    if (answer != null) {
      answer.headers.forEach(exchange.getResponseHeaders()::add);
      exchange.sendResponseHeaders(answer.status, answer.status == 204 ? -1 : 0);
      if (answer.status != 204) {
        Json.MAPPER.writeValue(exchange.getResponseBody(), answer.body);
      }
      exchange.close();
    }
  }

  private Answer answer(HttpExchange exchange, JsonNode body) {
    String request =
        exchange.getRequestMethod()
            + " "
            + exchange.getRequestURI().getRawPath().replace(root(), "");
    Headers headers = exchange.getRequestHeaders();
    String token = request.equals("POST /gists") ? GIST_TOKEN : TOKEN;
    if (!(gitHub ? "token " + token : token)
        .equals(headers.getFirst(gitHub ? "Authorization" : "PRIVATE-TOKEN"))) {
      return Answer.of(401, "Bad credentials");
    } else if (gitHub && !"2022-11-28".equals(headers.getFirst("X-GitHub-Api-Version"))) {
      return Answer.of(400, "Unsupported version");
    } else if (!body.isMissingNode()
        && !"application/json".equals(headers.getFirst("Content-Type"))) {
      return Answer.of(415, "Unsupported media type");
    } else if (body.path("body").asText().getBytes(UTF_8).length > (gitHub ? 65_536 : 1_000_000)) {
      return Answer.of(422, "Body is too long");
    }
    String pull =
        gitHub ? "/repos/team/kernels/pulls/7" : "/projects/team%2Fkernels/merge_requests/7";
    String list = gitHub ? "/repos/team/kernels/issues/7/comments" : pull + "/notes";
    String one = gitHub ? "/repos/team/kernels/issues/comments/" : list + "/";
    if (request.equals("GET /user")) {
      return gitHub
          ? Answer.of(403, "Resource not accessible by integration")
          : ok(200, Map.of("username", self()));
    } else if (request.equals("GET " + pull)) {
      return ok(200, gitHub ? Map.of("head", Map.of("sha", head)) : Map.of("sha", head));
    } else if (request.equals("GET " + list)) {
      return page(exchange.getRequestURI());
    } else if (request.equals("POST " + list)) {
      add(self(), body.get("body").asText().strip());
      return ok(201, json(Iterables.getLast(notes)));
    } else if (request.equals(gitHub ? "POST /gists" : "POST /projects/team%2Fkernels/snippets")) {
      pastes.add(body.at(gitHub ? "/files/report.md/content" : "/files/0/content").asText());
      return ok(201, Map.of(gitHub ? "html_url" : "web_url", url() + "/paste/" + pastes.size()));
    }
    for (Note note : notes) {
      if (request.equals((gitHub ? "PATCH " : "PUT ") + one + note.id)
          && note.author.equals(self())) {
        notes.set(
            notes.indexOf(note), new Note(note.id, note.author, body.get("body").asText().strip()));
        return ok(200, json(note));
      } else if (request.equals("DELETE " + one + note.id) && note.author.equals(self())) {
        notes.remove(note);
        return ok(204, "");
      }
    }
    return Answer.of(404, "Not Found");
  }

  private Answer page(URI uri) {
    Map<String, String> query =
        Splitter.on('&')
            .omitEmptyStrings()
            .withKeyValueSeparator('=')
            .split(Strings.nullToEmpty(uri.getQuery()));
    int size =
        Math.min(100, Integer.parseInt(query.getOrDefault("per_page", gitHub ? "30" : "20")));
    int page = Integer.parseInt(query.getOrDefault("page", "1"));
    List<Note> ordered = gitHub || "asc".equals(query.get("sort")) ? notes : Lists.reverse(notes);
    // GitLab hides some notes after it has cut the page, which can leave a page short.
    List<Object> shown =
        ordered.stream()
            .skip((page - 1L) * size)
            .limit(size)
            .filter(note -> gitHub || !note.author.equals("hidden"))
            .map(this::json)
            .toList();
    boolean more = page * size < notes.size();
    String link = "<" + url() + uri.getRawPath() + "?per_page=" + size + "&page=";
    return new Answer(
        200,
        shown,
        !gitHub
            ? Map.of("X-Next-Page", more ? Integer.toString(page + 1) : "")
            : more
                ? Map.of(
                    "Link", link + "1>; rel=\"first\", " + link + (page + 1) + ">; rel=\"next\"")
                : Map.of());
  }

  private Object json(Note note) {
    return Map.of(
        "id",
        note.id,
        "body",
        note.body,
        gitHub ? "user" : "author",
        Map.of(gitHub ? "login" : "username", note.author));
  }

  private static Answer ok(int status, Object body) {
    return new Answer(status, body, Map.of());
  }

  @Override
  public void close() {
    server.stop(0);
  }
}
