package dev.benchline.report.comment;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLEncoder;

/** The hidden last line by which a comment is found again. */
public record Marker(String key) {
  /** A benchmark's name may hold any text, so a marker counts only at the very end. */
  public boolean isOn(String comment) {
    return comment.stripTrailing().endsWith(toString());
  }

  @Override
  public String toString() {
    return "<!-- benchline comment " + URLEncoder.encode(key, UTF_8).replace("--", "-%2D") + " -->";
  }
}
