package dev.benchline.report.publish;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import com.google.common.base.Throwables;
import com.google.common.util.concurrent.Uninterruptibles;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.benchline.core.BenchlineException;
import dev.benchline.core.Json;
import dev.benchline.core.JsonFields;
import dev.benchline.report.Quantities;
import java.net.ConnectException;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/** A forge's REST API: one request at a time, within its rate limits, and to no other host. */
final class Api {
  static final int MAX_ATTEMPTS = 4;

  private static final int MAX_REDIRECTS = 5;
  private static final int MAX_PAGES = 500;
  private static final Duration MAX_WAIT = Duration.ofMinutes(15);
  private static final Duration BETWEEN_WRITES = Duration.ofSeconds(1);

  private final HttpClient client =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
  private final URI root;
  private final Token token;
  private final Map<String, String> headers;
  private final Patience patience;
  private boolean hasWritten;

  Api(String root, Token token, Map<String, String> headers, Patience patience) {
    this.root =
        address(CharMatcher.is('/').trimTrailingFrom(root))
            .filter(
                uri ->
                    uri.getHost() != null
                        && uri.getUserInfo() == null
                        && root.matches("https?://[^?#]+"))
            .orElseThrow(
                () ->
                    new BenchlineException(
                        "the forge's API is not known, or is not a plain address; give --api-url, as in https://HOST/api/v4"));
    this.token = token;
    this.headers = headers;
    this.patience = patience;
  }

  /** The forge said no, and would say it again. */
  static final class Refusal extends BenchlineException {
    final int status;

    Refusal(int status, String message) {
      super(message);
      this.status = status;
    }
  }

  /**
   * There was no answer, or a fault of the server's, so the request may or may not have had its
   * effect.
   */
  private static final class Unanswered extends BenchlineException {
    Unanswered(String message) {
      super(message);
    }
  }

  JsonFields get(String path) {
    return object(repeating("GET", at(path), null).json(), path);
  }

  /** All the pages. A short one is not the last: GitLab filters a page after cutting it. */
  List<JsonFields> list(String path) {
    List<JsonFields> items = new ArrayList<>();
    String first = path + (path.contains("?") ? "&" : "?") + "per_page=100";
    URI page = at(first);
    for (int count = 0; count < MAX_PAGES; count++) {
      Reply reply = repeating("GET", page, null);
      JsonNode json = reply.json();
      if (!json.isArray()) {
        throw notTheApi(path);
      }
      json.forEach(item -> items.add(object(item, path)));
      // A GitLab behind a proxy links to its public name, but its page numbers hold anywhere.
      Optional<String> number = reply.header("x-next-page").filter(next -> next.matches("\\d+"));
      if (number.isEmpty() && reply.nextLink().isEmpty()) {
        return items;
      }
      page =
          number.isPresent()
              ? at(first + "&page=" + number.get())
              : onSameHost(page, reply.nextLink().orElseThrow());
    }
    throw new BenchlineException(at(path) + " has more than " + MAX_PAGES + " pages");
  }

  /** Empty if it is not known whether the thing was made. */
  Optional<JsonFields> create(String path, Object body) {
    try {
      return Optional.of(object(withinLimits("POST", at(path), body).json(), path));
    } catch (Unanswered e) {
      return Optional.empty();
    }
  }

  void change(String method, String path, Object body) {
    repeating(method, at(path), body);
  }

  void delete(String path) {
    try {
      repeating("DELETE", at(path), null);
    } catch (Refusal refusal) {
      if (refusal.status != 404) {
        throw refusal;
      }
    }
  }

  /** For a request that does no harm if it arrives twice. */
  @CanIgnoreReturnValue
  private Reply repeating(String method, URI uri, @Nullable Object body) {
    for (int attempt = 1; ; attempt++) {
      try {
        return withinLimits(method, uri, body);
      } catch (Unanswered e) {
        if (attempt == MAX_ATTEMPTS) {
          throw e;
        }
        patience.pause().accept(Duration.ofSeconds(1L << (attempt - 1)));
      }
    }
  }

  private Reply withinLimits(String method, URI uri, @Nullable Object body) {
    for (int attempt = 1; ; attempt++) {
      Reply reply = following(method, uri, body);
      if (reply.isOk()) {
        return reply;
      }
      String problem =
          token
              .hiddenIn(method + " " + uri + ": " + reply.status() + " " + reply.message())
              .strip();
      Optional<Duration> wait = reply.rateLimit(patience.clock().instant(), attempt);
      if (wait.isEmpty()) {
        throw reply.status() >= 500
            ? new Unanswered(problem)
            : new Refusal(reply.status(), problem + advice(reply.status()));
      } else if (attempt == MAX_ATTEMPTS || wait.get().compareTo(MAX_WAIT) > 0) {
        throw new BenchlineException(
            problem
                + "; the rate limit holds, so run the job again in "
                + Quantities.count(wait.get().toMinutes() + 1, "minute"));
      }
      patience.pause().accept(wait.get());
    }
  }

  private String advice(int status) {
    return switch (status) {
      case 401 -> "; the token in " + token + " is wrong or has expired";
      case 403 -> "; the token in " + token + " lacks the permission for this";
      case 404 ->
          "; check the project and the pull request, and that the token in "
              + token
              + " may see them";
      default -> "";
    };
  }

  /**
   * Java's own following would turn a POST into a GET, and send the token wherever it is told to.
   */
  private Reply following(String method, URI uri, @Nullable Object body) {
    if (!method.equals("GET")) {
      if (hasWritten) {
        patience.pause().accept(BETWEEN_WRITES);
      }
      hasWritten = true;
    }
    URI target = uri;
    for (int hop = 0; hop <= MAX_REDIRECTS; hop++) {
      Reply reply = send(method, target, body);
      if (reply.redirect().isEmpty()) {
        return reply;
      }
      target = onSameHost(target, reply.redirect().get());
    }
    throw new BenchlineException(
        token.hiddenIn(uri + " redirects more than " + MAX_REDIRECTS + " times"));
  }

  private Reply send(String method, URI uri, @Nullable Object body) {
    HttpRequest.Builder request = HttpRequest.newBuilder(uri).header("User-Agent", "benchline");
    headers.forEach(request::header);
    if (body == null) {
      request.method(method, HttpRequest.BodyPublishers.noBody());
    } else {
      request
          .header("Content-Type", "application/json")
          .method(
              method,
              HttpRequest.BodyPublishers.ofString(Json.MAPPER.valueToTree(body).toString()));
    }
    // A request's own timeout ends with the headers, and a body can stall too.
    CompletableFuture<HttpResponse<String>> pending =
        client.sendAsync(request.build(), HttpResponse.BodyHandlers.ofString(UTF_8));
    try {
      HttpResponse<String> response =
          requireNonNull(Uninterruptibles.getUninterruptibly(pending, patience.timeout()));
      return new Reply(response.statusCode(), response.headers(), response.body());
    } catch (TimeoutException e) {
      pending.cancel(true);
      throw new Unanswered(
          token.hiddenIn(method + " " + uri + ": no answer in time; --timeout allows more"));
    } catch (ExecutionException e) {
      String reason =
          e.getCause() instanceof ConnectException
              ? "cannot connect"
              : String.valueOf(Throwables.getRootCause(e).getMessage());
      throw new Unanswered(token.hiddenIn(method + " " + uri + ": " + reason));
    }
  }

  private URI onSameHost(URI from, String link) {
    return address(link)
        .map(from::resolve)
        .filter(uri -> origin(uri).equals(origin(root)))
        .orElseThrow(
            () ->
                new BenchlineException(
                    token.hiddenIn(
                        from
                            + " leads to "
                            + link
                            + ", but the token is only for "
                            + origin(root)
                            + "; if the forge has moved, change --api-url")));
  }

  private static String origin(URI uri) {
    int port = uri.getPort() >= 0 ? uri.getPort() : "https".equals(uri.getScheme()) ? 443 : 80;
    return Ascii.toLowerCase(uri.getScheme() + "://" + uri.getHost() + ":" + port);
  }

  private static Optional<URI> address(String text) {
    try {
      return Optional.of(new URI(text));
    } catch (URISyntaxException e) {
      return Optional.empty();
    }
  }

  private URI at(String path) {
    return URI.create(root + path);
  }

  private JsonFields object(JsonNode json, String path) {
    if (!json.isObject()) {
      throw notTheApi(path);
    }
    return new JsonFields(json, at(path).toString());
  }

  private BenchlineException notTheApi(String path) {
    return new BenchlineException(
        at(path) + " does not answer as the forge's API does; check --api-url and --forge");
  }
}
