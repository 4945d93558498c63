package dev.benchline.core.file;

import com.google.common.base.CharMatcher;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.regex.Pattern;

/** The two ways in which spreadsheets write a number. */
enum DecimalMark {
  POINT(".", ","),
  COMMA(",", ".");

  private static final String OTHER_GROUPING = " '’\u00a0\u202f";

  private final char mark;
  private final CharMatcher grouping;
  private final Pattern number;

  DecimalMark(String mark, String thousands) {
    this.mark = mark.charAt(0);
    this.grouping = CharMatcher.anyOf(thousands + OTHER_GROUPING);
    this.number =
        Pattern.compile(
            "[+-]?(?=[%1$s]?\\d)([1-9]\\d{0,2}([%2$s]\\d{2,3}){0,9}[%2$s]\\d{3}|\\d*)([%1$s]\\d*)?([eE][+-]?\\d+)?"
                .formatted(mark, thousands + OTHER_GROUPING));
  }

  OptionalDouble read(String text) {
    String plain = text.replace('−', '-');
    return number.matcher(plain).matches()
        ? OptionalDouble.of(Double.parseDouble(grouping.removeFrom(plain).replace(mark, '.')))
        : OptionalDouble.empty();
  }

  /** The only mark under which {@code text} is a number, if there is just one. */
  static Optional<DecimalMark> shownBy(String text) {
    boolean point = POINT.read(text).isPresent();
    return point == COMMA.read(text).isPresent()
        ? Optional.empty()
        : Optional.of(point ? POINT : COMMA);
  }
}
