package dev.benchline.report.site;

/**
 * What a site is called, and where things are. An address is empty where it is not known.
 *
 * @param url where the site is published; it is made to end in a slash
 * @param commitUrl what a commit's id is appended to
 */
public record SiteSettings(String title, String url, String commitUrl) {
  public static final SiteSettings DEFAULT = new SiteSettings("Benchmarks", "", "");

  public SiteSettings {
    url = asFolder(url.replaceFirst("/index\\.html$", "/"));
    commitUrl = commitUrl.endsWith("=") ? commitUrl : asFolder(commitUrl);
  }

  /** What a series' id is appended to. */
  public String seriesUrl() {
    return url.isEmpty() ? "" : url + Addresses.SERIES;
  }

  private static String asFolder(String address) {
    return address.isEmpty() || address.endsWith("/") ? address : address + "/";
  }
}
