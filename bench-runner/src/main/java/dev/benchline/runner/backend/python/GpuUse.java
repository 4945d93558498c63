package dev.benchline.runner.backend.python;

import java.util.Collection;
import java.util.List;
import java.util.regex.Pattern;

/** Tells from the text of Python files whether they can run only on a GPU. */
final class GpuUse {
  /** The test block's input is code too. */
  private static final Pattern COMMENT_OR_DOCSTRING =
      Pattern.compile("(?s)\"\"\".*?\"\"\"|'''.*?'''|#(?![^\\n]*\\bpython\\s+input\\b)[^\\n]*");

  private static final Pattern USE =
      Pattern.compile(
          String.join(
              "|",
              "@\\s*triton\\.jit\\b",
              "\\bfrom\\s+triton\\s+import\\b",
              "\\bimport\\s+jax_triton\\b",
              "\\bpallas\\b.*\\b(triton|mosaic_gpu)\\b",
              "\\.cuda\\s*\\(",
              "\\btorch\\.cuda\\.(Stream|stream|Event|CUDAGraph|graph|synchronize|current_\\w+)\\b",
              "[(=,]\\s*f?[\"'](cuda(:[^\"']*)?|gpu)[\"']"));

  /** With one of these, the code has a way of its own for a machine with no GPU. */
  private static final Pattern ALTERNATIVE =
      Pattern.compile(
          "(?m)^(?![ \\t]*assert\\b).*(\\bis_available\\b|\\bis_cuda\\b|\\bImportError\\b"
              + "|[=!]=\\s*[\"'](cuda|gpu|cpu)[\"']|\\bTRITON_INTERPRET\\b|\\binterpret\\s*=\\s*True)"
              + "(?!.*\\n[ \\t]*(raise|sys\\.exit)\\b)");

  private GpuUse() {}

  static boolean isRequiredBy(Collection<String> sources) {
    List<String> code =
        sources.stream().map(text -> COMMENT_OR_DOCSTRING.matcher(text).replaceAll("")).toList();
    return code.stream().anyMatch(USE.asPredicate())
        && code.stream().noneMatch(ALTERNATIVE.asPredicate());
  }
}
