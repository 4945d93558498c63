package dev.benchline.app.config;

import dev.benchline.report.comment.Links;
import dev.benchline.report.site.SiteSettings;

/** Reads the {@code [site]} table. */
final class SiteConfig {
  private SiteConfig() {}

  static SiteSettings read(TomlTable table) {
    table.allowing("title", "url", "commit-url");
    return new SiteSettings(
        table.text("title").orElse(SiteSettings.DEFAULT.title()),
        address(table, "url"),
        address(table, "commit-url"));
  }

  private static String address(TomlTable table, String key) {
    return table.has(key) ? table.required(key, text -> Links.checked(text.strip())) : "";
  }
}
