package dev.benchline.core;

import com.google.common.collect.Iterables;
import java.util.Collection;
import java.util.List;
import java.util.Locale;

/** Small pieces of sentences. */
@Internal
public final class Words {
  private static final int USUALLY_LISTED = 4;

  private Words() {}

  public static String count(long number, String noun) {
    return number + " " + noun + (number == 1 ? "" : "s");
  }

  /** As "a, b and c", with any past the fourth only counted. */
  public static String list(Collection<String> items) {
    List<String> all = List.copyOf(items);
    int last = all.size() - 1;
    return last < 1 || all.size() > USUALLY_LISTED
        ? some(all, USUALLY_LISTED, ", ")
        : String.join(", ", all.subList(0, last)) + " and " + all.get(last);
  }

  /** The first few, as in "a, b and 3 more". */
  public static String some(Collection<String> items, int most, String separator) {
    return String.join(separator, Iterables.limit(items, most))
        + (items.size() > most ? " and " + (items.size() - most) + " more" : "");
  }

  /** What follows the title of a table that is cut short, as in " (10 of 25)". */
  public static String share(int shown, int all) {
    return shown < all ? " (" + shown + " of " + all + ")" : "";
  }

  /** As "3 → 5", or "3" if it stayed. */
  public static String change(Object base, Object head) {
    return base.equals(head) ? base.toString() : base + " → " + head;
  }

  /** As "42%". */
  public static String percent(double share) {
    return Math.round(100 * share) + "%";
  }

  /** As "2.5 times" or "16 times". */
  public static String times(double ratio) {
    return String.format(Locale.ROOT, ratio < 9.95 ? "%.1f times" : "%.0f times", ratio);
  }
}
