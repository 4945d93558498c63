package dev.benchline.core.tool.llvm;

import com.google.common.base.Splitter;
import java.util.List;
import java.util.Optional;

/**
 * The line above each dump of LLVM.
 *
 * @param unit what the pass ran on, as LLVM names it
 */
record LlvmHeader(Kind kind, String pass, String unit) {
  private static final String OPENING = "*** IR ";
  private static final String AFTER = "Dump After ";

  enum Kind {
    START,
    /** IR follows. */
    DUMP,
    /** As {@link #DUMP}, or with no IR if the pass deleted its loop. */
    INVALIDATED,
    IDLE,
    /** Of a pass manager, or of a pass that was filtered out. */
    IGNORED,
    BACK_END,
    /** The line has no end. */
    CUT
  }

  static boolean isOne(String line) {
    return line.startsWith(OPENING) || line.startsWith(OPENING, 2);
  }

  static LlvmHeader parse(String line) {
    int start = line.indexOf(OPENING) + OPENING.length();
    int end = line.indexOf(" ***", start);
    if (end < 0) {
      return new LlvmHeader(Kind.CUT, "", "");
    }
    String text = line.substring(start, end);
    if (text.startsWith("Dump At Start")) {
      return new LlvmHeader(Kind.START, "", "[module]");
    } else if (text.matches("Pass .+ invalidated")) {
      String pass = text.substring("Pass ".length(), text.lastIndexOf(' '));
      return new LlvmHeader(isManager(pass) ? Kind.IGNORED : Kind.INVALIDATED, pass, "");
    }
    int on = text.indexOf(" on ");
    String unit = on < 0 ? "" : text.substring(on + " on ".length());
    if (!text.startsWith(AFTER) || text.endsWith(" filtered out")) {
      return new LlvmHeader(Kind.IGNORED, "", unit.replaceFirst(" (ignored|filtered out)$", ""));
    }
    String pass = text.substring(AFTER.length(), on < 0 ? text.length() : on);
    if (on < 0 || pass.endsWith(")")) {
      return new LlvmHeader(Kind.BACK_END, pass, unit);
    }
    return endingIn(" omitted because no change", Kind.IDLE, pass, unit)
        .or(() -> endingIn(" (invalidated)", Kind.INVALIDATED, pass, unit))
        .orElseGet(() -> new LlvmHeader(Kind.DUMP, pass, unit));
  }

  private static Optional<LlvmHeader> endingIn(String ending, Kind kind, String pass, String unit) {
    return unit.endsWith(ending)
        ? Optional.of(
            new LlvmHeader(kind, pass, unit.substring(0, unit.length() - ending.length())))
        : Optional.empty();
  }

  private static boolean isManager(String pass) {
    return pass.startsWith("PassManager<")
        || pass.contains("PassAdaptor")
        || pass.startsWith("DevirtSCCRepeatedPass");
  }

  boolean isOnModule() {
    return unit.equals("[module]");
  }

  boolean isOnLoop() {
    return unit.startsWith("loop %")
        || unit.contains("Loop at depth ")
        || unit.equals("<unnamed loop>");
  }

  /** The functions that it names: none for a module, nor for a loop before LLVM 18. */
  List<String> functions() {
    if (isOnLoop()) {
      int at = unit.indexOf(" in function ");
      return at < 0 ? List.of() : List.of(unit.substring(at + " in function ".length()));
    } else if (unit.startsWith("(") && unit.endsWith(")")) {
      return Splitter.on(", ").splitToList(unit.substring(1, unit.length() - 1));
    }
    return unit.isEmpty() || isOnModule() ? List.of() : List.of(unit);
  }
}
