package dev.benchline.report.site;

import com.google.common.collect.ImmutableMap;
import dev.benchline.compare.verdict.ChangeWords;
import dev.benchline.report.Templates;
import java.util.Map;

/** Fills the site's templates, with what all of them need. */
final class Pages {
  private final SiteFolder folder;
  private final Map<String, Object> shared;

  /** {@code version} goes into the addresses of scripts, so that no cache mixes two sites. */
  Pages(SiteFolder folder, SiteSettings settings, String version) {
    this.folder = folder;
    shared = Map.of("site", settings, "version", version, "level", ChangeWords.LEVEL);
  }

  void write(String name, String template, Map<String, Object> model) {
    Map<String, Object> whole =
        ImmutableMap.<String, Object>builder()
            .putAll(shared)
            .putAll(model)
            .put("root", name.contains("/") ? "../" : "")
            .buildOrThrow();
    folder.write(name, out -> Templates.fill("site/" + template, whole, out));
  }
}
