package dev.benchline.report.publish;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import com.google.common.base.Throwables;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.benchline.core.BenchlineException;
import dev.benchline.core.Json;
import java.net.ConnectException;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/** Sends requests to one host, and follows its redirects. The token goes to no other. */
final class Transport {
  private static final int MAX_REDIRECTS = 5;

  private final HttpClient client =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
  private final URI root;
  private final Token token;
  private final Map<String, String> headers;
  private final Duration timeout;

  Transport(String root, Token token, Map<String, String> headers, Duration timeout) {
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
    this.timeout = timeout;
  }

  /**
   * There was no answer, or a fault of the server's, so the request may or may not have had its
   * effect.
   */
  static final class Unanswered extends BenchlineException {
    Unanswered(String message) {
      super(message);
    }
  }

  URI at(String path) {
    return URI.create(root + path);
  }

  /**
   * Java's own following would turn a POST into a GET, and send the token wherever it is told to.
   */
  ApiResponse exchange(String method, URI uri, @Nullable Object body) {
    URI target = uri;
    for (int hop = 0; hop <= MAX_REDIRECTS; hop++) {
      ApiResponse reply = send(method, target, body);
      if (reply.redirect().isEmpty()) {
        return reply;
      }
      target = onSameHost(target, reply.redirect().get());
    }
    throw new BenchlineException(
        token.hiddenIn(uri + " redirects more than " + MAX_REDIRECTS + " times"));
  }

  private ApiResponse send(String method, URI uri, @Nullable Object body) {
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
          requireNonNull(Uninterruptibles.getUninterruptibly(pending, timeout));
      return new ApiResponse(response.statusCode(), response.headers(), response.body());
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

  URI onSameHost(URI from, String link) {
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
}
