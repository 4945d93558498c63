package dev.benchline.core.tool.llvm;

import dev.benchline.core.pass.IrSyntax;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;

/**
 * LLVM IR. It is scanned by hand, which is several times as quick as by patterns, for logs of
 * gigabytes.
 */
record LlvmSyntax() implements IrSyntax {
  @Override
  public String withoutNoise(String line) {
    if (line.contains("#dbg_") || line.contains("@llvm.dbg.")) {
      return "";
    }
    int comment = line.indexOf(';', line.startsWith(";") ? 0 : line.lastIndexOf('"') + 1);
    String code = (comment < 0 ? line : line.substring(0, comment)).stripTrailing();
    return code.indexOf('!') < 0 && code.indexOf('#') < 0 ? code : withoutNumberedReferences(code);
  }

  /** Drops attribute groups such as {@code #0}, and attachments such as {@code , !tbaa !9}. */
  private static String withoutNumberedReferences(String code) {
    StringBuilder kept = new StringBuilder();
    int from = 0;
    for (int at = code.indexOf(' ');
        at >= 0 && at + 2 < code.length();
        at = code.indexOf(' ', at + 1)) {
      char sign = code.charAt(at + 1);
      if (sign == '!' || sign == '#') {
        kept.append(code, from, at > from && code.charAt(at - 1) == ',' ? at - 1 : at);
        from = endOfName(code, at + 2);
      }
    }
    return kept.append(code, from, code.length()).toString();
  }

  @Override
  public String renamed(String line, UnaryOperator<String> rename) {
    if (line.endsWith(":")) {
      return rename.apply("%" + line.substring(0, line.length() - 1)) + ":";
    }
    StringBuilder renamed = new StringBuilder(line.length());
    int from = 0;
    for (int at = line.indexOf('%'); at >= 0; at = line.indexOf('%', from)) {
      int end = endOfName(line, at + 1);
      renamed.append(line, from, at).append(rename.apply(line.substring(at, end)));
      from = end;
    }
    return renamed.append(line, from, line.length()).toString();
  }

  /** An entry block has a label only if it has a name. */
  @Override
  public List<String> significant(List<String> lines) {
    List<String> kept = new ArrayList<>(IrSyntax.super.significant(lines));
    if (kept.size() > 1 && kept.get(0).startsWith("define ") && kept.get(1).endsWith(":")) {
      kept.remove(1);
    }
    return kept;
  }

  static int endOfName(String line, int start) {
    if (line.startsWith("\"", start)) {
      return Math.max(start, line.indexOf('"', start + 1)) + 1;
    }
    int end = start;
    while (end < line.length() && isInName(line.charAt(end))) {
      end++;
    }
    return end;
  }

  private static boolean isInName(char c) {
    return (c >= '0' && c <= '9')
        || (c >= 'a' && c <= 'z')
        || (c >= 'A' && c <= 'Z')
        || c == '.'
        || c == '_'
        || c == '-'
        || c == '$';
  }
}
