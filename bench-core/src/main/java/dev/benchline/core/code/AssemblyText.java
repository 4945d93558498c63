package dev.benchline.core.code;

import com.google.common.base.CharMatcher;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The assembly that gcc and LLVM write. */
final class AssemblyText {
  private static final Pattern LABEL = Pattern.compile("\"?([^\\s\":]+)\"?:.*");
  private static final Pattern FILE = Pattern.compile("\\.file (\\d+) .*\"([^\"]*)\".*");
  private static final Pattern LOCATION = Pattern.compile("\\.loc (\\d+) (\\d+).*");
  private static final Pattern DATA =
      Pattern.compile("\\.(byte|short|value|hword|word|long|quad|xword|zero|string|asci[iz]) .*");

  /** On AArch64, a hash with no space after it marks a number. */
  private static final Pattern COMMENT = Pattern.compile("(#(?![\\w:-])|^#|//|; ).*");

  private final Symbols symbols = new Symbols();
  private final Map<String, String> files = new HashMap<>();
  private final List<String> labels = new ArrayList<>();
  private String function = "";
  private String lastLabel = "";
  private String source = "";
  private boolean inText = true;
  private boolean inMetadata;

  private AssemblyText() {}

  static Symbols read(List<String> lines) {
    AssemblyText text = new AssemblyText();
    lines.forEach(line -> text.add(CharMatcher.whitespace().trimAndCollapseFrom(line, ' ')));
    return text.symbols;
  }

  private void add(String line) {
    Matcher label = LABEL.matcher(line);
    if (label.matches() && !line.matches("(#|//|;).*")) {
      addLabel(label.group(1));
    } else if (line.startsWith(".")) {
      addDirective(line);
    } else {
      addInstruction(COMMENT.matcher(line).replaceFirst("").strip());
    }
  }

  private void addLabel(String label) {
    lastLabel = label;
    if (!inText) {
      return;
    } else if (label.matches("\\.L.*|L(BB|tmp|func|loh).*|\\d+")) {
      labels.add(label);
    } else {
      // gcc moves a function's cold paths to a section of their own.
      function = label.replaceFirst("\\.cold(\\.\\d+)?$", "");
      source = "";
    }
  }

  private void addDirective(String line) {
    Matcher file = FILE.matcher(line);
    Matcher location = LOCATION.matcher(line);
    if (line.matches("\\.(text|data|bss|section)\\b.*")) {
      inText = line.matches("\\.text.*|\\.section \"?(\\.l?text|__TEXT,__text).*");
      inMetadata =
          line.matches("\\.section (\\.debug|\\.eh_frame|\\.gcc_except|\\.note|__DWARF).*");
    } else if (file.matches()) {
      files.put(file.group(1), file.group(2).replaceFirst("^\\./", ""));
    } else if (location.matches() && !location.group(2).equals("0")) {
      source = files.getOrDefault(location.group(1), "") + ":" + location.group(2);
    } else if (!inMetadata && DATA.matcher(line).matches()) {
      symbols
          .data()
          .put(
              lastLabel,
              line.contains("\"") ? line : COMMENT.matcher(line).replaceFirst("").strip());
    }
  }

  private void addInstruction(String text) {
    if (inText && !function.isEmpty() && !text.isEmpty()) {
      String[] parts = text.split(" ", 2);
      symbols
          .code()
          .put(
              function,
              new Instruction(labels, parts[0], parts.length > 1 ? parts[1] : "", source));
      labels.clear();
    }
  }
}
