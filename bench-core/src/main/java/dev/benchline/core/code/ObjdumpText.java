package dev.benchline.core.code;

import com.google.common.base.CharMatcher;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The output of {@code objdump -drs --no-show-raw-insn} for one object file. */
final class ObjdumpText {
  private static final Pattern SECTION =
      Pattern.compile("(Contents|Disassembly) of section (\\S+):");
  private static final Pattern FUNCTION = Pattern.compile("\\p{XDigit}+ <(.+)>:");
  private static final Pattern RELOCATION = Pattern.compile("\\p{XDigit}+: R_\\w+ (\\S+)");
  private static final Pattern INSTRUCTION =
      Pattern.compile("(\\p{XDigit}+): (\\S++) ?(.*?)(?: (?:#|//) .*)?");
  private static final Pattern ADDRESS = Pattern.compile("\\b(?:0x)?(\\p{XDigit}++) <[^>]*>");
  private static final Pattern BYTES = Pattern.compile(" \\p{XDigit}+ (.{35}).*");

  private ObjdumpText() {}

  static Symbols read(List<String> lines) {
    Symbols symbols = new Symbols();
    String function = "";
    String data = "";
    for (String printed : lines) {
      String line = CharMatcher.whitespace().trimAndCollapseFrom(printed, ' ');
      Matcher section = SECTION.matcher(line);
      Matcher header = FUNCTION.matcher(line);
      Matcher bytes = BYTES.matcher(printed);
      if (section.matches()) {
        data =
            section.group(1).equals("Contents") && section.group(2).contains("data")
                ? section.group(2)
                : "";
      } else if (header.matches()) {
        function = header.group(1);
      } else if (!data.isEmpty() && bytes.matches()) {
        symbols.data().put(data, ".bytes " + bytes.group(1).strip());
      } else if (!function.isEmpty()) {
        add(line, symbols.code().get(function));
      }
    }
    return symbols;
  }

  /**
   * Each address becomes a label. A relocation gives the symbol that the instruction before it
   * means.
   */
  private static void add(String line, List<Instruction> code) {
    Matcher relocation = RELOCATION.matcher(line);
    Matcher parts = INSTRUCTION.matcher(line);
    if (relocation.matches() && !code.isEmpty()) {
      Instruction last = code.remove(code.size() - 1);
      code.add(
          new Instruction(
              last.labels(),
              last.mnemonic(),
              (last.operands().replaceAll("\\.L\\w+", "") + " " + relocation.group(1)).strip(),
              ""));
    } else if (parts.matches() && !parts.group(2).matches("nop\\w?|data16|cs")) {
      code.add(
          new Instruction(
              List.of(".L" + parts.group(1)),
              parts.group(2),
              ADDRESS.matcher(parts.group(3)).replaceAll(".L$1"),
              ""));
    }
  }
}
