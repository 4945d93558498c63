package dev.benchline.report.comment;

import dev.benchline.core.BenchlineException;
import dev.benchline.report.Section;
import java.util.List;
import java.util.stream.Stream;

/**
 * The addresses that a comment points to. Each is empty where it is not known.
 *
 * @param commits what a commit's id is appended to
 */
public record Links(String commits, String pullRequest, String build, String fullReport) {
  public static final Links NONE = new Links("", "", "", "");

  public Links {
    for (String address : List.of(commits, pullRequest, build, fullReport)) {
      if (!address.isEmpty() && !address.matches("(?i)https?://.+")) {
        throw new BenchlineException(
            '"' + address + "\" is not a link; it must start with https:// or http://");
      }
    }
  }

  public Links withFullReport(String address) {
    return new Links(commits, pullRequest, build, address);
  }

  /** Those that the full report starts with. */
  public List<Section.Item> forReport() {
    return Stream.of(
            new Section.Item("Pull request", pullRequest), new Section.Item("Build", build))
        .filter(item -> !item.text().isEmpty())
        .toList();
  }
}
