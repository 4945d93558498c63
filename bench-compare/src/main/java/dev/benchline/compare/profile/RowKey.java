package dev.benchline.compare.profile;

import static java.util.Comparator.comparing;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import java.util.Comparator;
import java.util.regex.Pattern;

/**
 * What the calls of a row have in common.
 *
 * @param scope the XLA module or the benchmark; empty where each side has only one
 * @param detail the core or the shape, if the rows are grouped by one
 */
public record RowKey(String scope, String name, String detail, boolean communication)
    implements Comparable<RowKey> {
  private static final Comparator<RowKey> ORDER =
      comparing(RowKey::label).thenComparing(RowKey::scope).thenComparing(RowKey::communication);

  /** Compilers count up at the end of a name, and Futhark also in the middle. */
  private static final Pattern SUFFIX =
      Pattern.compile("(?<=[^._])([._]{1,2}\\d{1,20}){1,8}$|_\\d{4,}+(?=[._])");

  static final int MAX_SHORT_NAME = 80;

  public String label() {
    return detail.isEmpty() ? name : name + " / " + detail;
  }

  /** The name without the return type, namespaces, template arguments and parameters of C++. */
  public String shortName() {
    String bare = withoutSignature();
    int arguments = bare.indexOf('<');
    return Ascii.truncate(
        arguments > 0 && bare.charAt(arguments - 1) != '(' ? bare.substring(0, arguments) : bare,
        MAX_SHORT_NAME,
        "…");
  }

  /** The name with only its template arguments, which tell a kernel's variants apart. */
  public String withoutSignature() {
    String plain = name.replace("(anonymous namespace)::", "");
    int parameters = startOfParameters(plain);
    if (!plain.startsWith("void ")
        && CharMatcher.anyOf(",*:").matchesNoneOf(plain.substring(parameters))) {
      return name;
    }
    return plain
        .substring(0, parameters)
        .replaceFirst("^void ", "")
        .replaceAll("(?<!\\w)\\w++::", "");
  }

  private static int startOfParameters(String signature) {
    int depth = 0;
    for (int at = signature.length() - 1; at > 0 && signature.endsWith(")"); at--) {
      depth += signature.charAt(at) == ')' ? 1 : signature.charAt(at) == '(' ? -1 : 0;
      if (depth == 0) {
        return at;
      }
    }
    return signature.length();
  }

  RowKey withoutSuffix() {
    return new RowKey(scope, SUFFIX.matcher(name).replaceAll(""), detail, communication);
  }

  @Override
  public int compareTo(RowKey other) {
    return ORDER.compare(this, other);
  }
}
