package dev.benchline.report.publish;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.benchline.core.BenchlineException;
import dev.benchline.core.JsonFields;
import dev.benchline.core.Words;
import dev.benchline.report.publish.Transport.Unanswered;
import java.net.URI;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A forge's REST API: one request at a time, and within its rate limits. */
final class Api {
  static final int MAX_ATTEMPTS = 4;

  private static final int MAX_PAGES = 500;
  private static final Duration MAX_WAIT = Duration.ofMinutes(15);
  private static final Duration BETWEEN_WRITES = Duration.ofSeconds(1);

  private final Transport transport;
  private final Token token;
  private final Patience patience;
  private boolean hasWritten;

  Api(String root, Token token, Map<String, String> headers, Patience patience) {
    this.transport = new Transport(root, token, headers, patience.timeout());
    this.token = token;
    this.patience = patience;
  }

  /** A refusal that a retry would not change. */
  static final class Refusal extends BenchlineException {
    final int status;

    Refusal(int status, String message) {
      super(message);
      this.status = status;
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
      ApiResponse reply = repeating("GET", page, null);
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
              : transport.onSameHost(page, reply.nextLink().orElseThrow());
    }
    throw new BenchlineException(at(path) + " has more than " + MAX_PAGES + " pages");
  }

  /** Empty if there was no answer, so that the request may or may not have taken effect. */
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
  private ApiResponse repeating(String method, URI uri, @Nullable Object body) {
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

  private ApiResponse withinLimits(String method, URI uri, @Nullable Object body) {
    for (int attempt = 1; ; attempt++) {
      ApiResponse reply = paced(method, uri, body);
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
                + Words.count(wait.get().toMinutes() + 1, "minute"));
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

  private ApiResponse paced(String method, URI uri, @Nullable Object body) {
    if (!method.equals("GET")) {
      if (hasWritten) {
        patience.pause().accept(BETWEEN_WRITES);
      }
      hasWritten = true;
    }
    return transport.exchange(method, uri, body);
  }

  private URI at(String path) {
    return transport.at(path);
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
