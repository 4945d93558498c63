package dev.benchline.report.publish;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.core.JacksonException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.google.common.base.Ascii;
import dev.benchline.core.Json;
import java.net.http.HttpHeaders;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A forge's answer. */
record ApiResponse(int status, HttpHeaders headers, String body) {
  private static final Pattern NEXT = Pattern.compile("<([^>]*)>\\s*;\\s*rel=\"?next\\b");
  private static final Duration FIRST_BLIND_WAIT = Duration.ofSeconds(60);

  boolean isOk() {
    return status / 100 == 2;
  }

  Optional<String> redirect() {
    return Set.of(301, 302, 307, 308).contains(status) ? header("location") : Optional.empty();
  }

  Optional<String> nextLink() {
    return headers.allValues("link").stream()
        .flatMap(links -> NEXT.matcher(links).results())
        .map(link -> link.group(1))
        .findFirst();
  }

  /** How long a rate limit lasts; empty if this is none. A plain 403 is about permissions. */
  Optional<Duration> rateLimit(Instant now, int attempt) {
    boolean spent = header("x-ratelimit-remaining").equals(Optional.of("0"));
    Optional<Duration> asked = number("retry-after").map(Duration::ofSeconds);
    if (status != 429
        && !(status == 403
            && (spent
                || asked.isPresent()
                || Ascii.toLowerCase(message()).contains("rate limit")))) {
      return Optional.empty();
    }
    // The extra second is for the fraction that the reset time was rounded by.
    return asked
        .or(
            () ->
                number(spent ? "x-ratelimit-reset" : "ratelimit-reset")
                    .map(
                        reset -> Duration.ofSeconds(Math.max(0, reset - now.getEpochSecond()) + 1)))
        .or(() -> Optional.of(FIRST_BLIND_WAIT.multipliedBy(1L << (attempt - 1))));
  }

  /** The forge's own words for a refusal; empty if it sent a page instead. */
  String message() {
    JsonNode json = json();
    return Stream.of(
            json.path("message"),
            json.path("error_description"),
            json.path("error"),
            json.at("/errors/0/message"))
        .filter(part -> !part.isMissingNode())
        .map(part -> part.isTextual() ? part.asText() : part.toString())
        .collect(joining(": "));
  }

  /** Missing if the body is not JSON. */
  JsonNode json() {
    try {
      return Json.MAPPER.readTree(body);
    } catch (JacksonException e) {
      return MissingNode.getInstance();
    }
  }

  Optional<String> header(String name) {
    return headers.firstValue(name).map(String::strip).filter(value -> !value.isEmpty());
  }

  private Optional<Long> number(String name) {
    return header(name).filter(value -> value.matches("\\d{1,12}")).map(Long::valueOf);
  }
}
