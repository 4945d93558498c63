package dev.benchline.report.site;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.benchline.compare.history.SeriesKey;
import dev.benchline.compare.history.Stop;
import java.net.URLEncoder;

/** The addresses of views, from the site's root. People keep them, so they never change. */
final class Addresses {
  static final String SERIES = "series.html#id=";

  private Addresses() {}

  static String series(SeriesKey key, Stop at) {
    return SERIES + key.id() + "&at=" + escaped(at.revision());
  }

  static String commit(String revision) {
    return "commit.html#rev=" + escaped(revision);
  }

  static String compare(Stop base, Stop head) {
    return "compare.html#base=" + escaped(base.revision()) + "&new=" + escaped(head.revision());
  }

  static String ab(String id) {
    return "ab/" + id + ".html";
  }

  private static String escaped(String text) {
    return URLEncoder.encode(text, UTF_8);
  }
}
