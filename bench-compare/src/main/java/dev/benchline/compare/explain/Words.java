package dev.benchline.compare.explain;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;

/** Small pieces of sentences. */
final class Words {
  private static final int MAX_LISTED = 4;

  private Words() {}

  static String count(long number, String noun) {
    return number + " " + noun + (number == 1 ? "" : "s");
  }

  /** As "a, b and c", with any past the fourth only counted. */
  static String list(Collection<String> items) {
    List<String> shown = new ArrayList<>(items.stream().limit(MAX_LISTED).toList());
    if (items.size() > MAX_LISTED) {
      shown.add((items.size() - MAX_LISTED) + " more");
    }
    int last = shown.size() - 1;
    return last < 1
        ? String.join("", shown)
        : String.join(", ", shown.subList(0, last)) + " and " + shown.get(last);
  }

  /** As "3 → 5", or "3" if it stayed. */
  static String change(Object base, Object head) {
    return base.equals(head) ? base.toString() : base + " → " + head;
  }
}
