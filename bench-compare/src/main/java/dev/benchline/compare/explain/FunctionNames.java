package dev.benchline.compare.explain;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The names that compilers and Benchline give to functions. */
final class FunctionNames {
  private static final Pattern MANGLED_PART = Pattern.compile("L?(\\d{1,4})");
  private static final Pattern ENTRY =
      Pattern.compile("(?:bl_call|fut(?:hark|rts)_entry)_(.*?)(\\..*)?");

  /** Go puts it before the name of a package. */
  private static final Pattern IMPORT_PATH = Pattern.compile("^(?:[\\w.~-]+/)+(?=[\\w%-]+\\.)");

  private FunctionNames() {}

  /**
   * True for a function from which the entry point's work starts. IREE's runtime calls each
   * dispatch itself.
   */
  static boolean starts(String entry, String function) {
    Matcher wrapper = ENTRY.matcher(demangled(function));
    return wrapper.matches()
        ? wrapper.group(1).equals(entry)
        : dispatchesOf(entry).matcher(function).matches();
  }

  /** IREE names a dispatch after its function. */
  static Pattern dispatchesOf(String entry) {
    return Pattern.compile(Pattern.quote(entry) + "[_$](async_)?dispatch_\\d+.*");
  }

  static boolean isWrapper(String function) {
    return demangled(function).startsWith("bl_");
  }

  /** The name that the user knows. */
  static String plain(String function) {
    Matcher wrapper = ENTRY.matcher(demangled(function));
    return wrapper.matches()
        ? wrapper.group(1)
        : IMPORT_PATH.matcher(demangled(function)).replaceFirst("");
  }

  /** Only the namespaces and the name of a C++ function; any other name is left as it is. */
  private static String demangled(String symbol) {
    List<String> parts = new ArrayList<>();
    boolean nested = symbol.startsWith("_ZN");
    Matcher length = MANGLED_PART.matcher(symbol);
    int at = symbol.startsWith("_ZNK") ? 4 : nested ? 3 : 2;
    while (symbol.startsWith("_Z")
        && (nested || parts.isEmpty())
        && length.region(at, symbol.length()).lookingAt()) {
      at = Math.min(symbol.length(), length.end() + Integer.parseInt(length.group(1)));
      parts.add(symbol.substring(length.end(), at));
    }
    return parts.isEmpty() ? symbol : String.join("::", parts);
  }
}
