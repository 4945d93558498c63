package dev.benchline.core.tool.mlir;

import static java.util.Objects.requireNonNull;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import com.google.common.collect.HashMultiset;
import com.google.common.collect.Interner;
import com.google.common.collect.Interners;
import com.google.common.collect.Multiset;
import com.google.common.collect.Sets;
import dev.benchline.core.file.Brackets;
import dev.benchline.core.file.TextLines;
import dev.benchline.core.pass.DumpBuilder;
import dev.benchline.core.pass.DumpSection;
import dev.benchline.core.pass.IrDump;
import dev.benchline.core.pass.IrStep;
import dev.benchline.core.pass.IrText;
import dev.benchline.core.pass.NumberedFile;
import dev.benchline.core.plugin.Format;
import dev.benchline.core.plugin.InputFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The log of {@code --mlir-print-ir-after-all}, or the folder of {@code --mlir-print-ir-tree-dir}.
 */
public final class MlirDump implements Format<IrDump> {
  private static final String MARK = "// IR Dump ";
  private static final Pattern HEADER =
      Pattern.compile(
          "^(?>.*?// IR Dump )(After|Before) ([^\\s{]+?)( Failed)?(?:: ([\\w.-]+)| \\(([\\w.-]++)[^)]*+\\))?(?:[ {].*?)?(?: operation: @(\\S+)\\))? //-+ //");
  private static final Pattern TREE_FILE = Pattern.compile("((?:\\d{1,9}_)+)[^/]*\\.mlir");
  private static final Pattern FUNCTION =
      Pattern.compile(" *(?:\\w+\\.)?func [\\w ]*@(\"[^\"]*\"|[\\w.$-]+).*\\{");

  @Override
  public boolean recognises(InputFile file) {
    return files(file).stream()
        .limit(1)
        .anyMatch(one -> TextLines.any(one, line -> line.contains(MARK)));
  }

  /** In a tree, {@code 1_2_cse} ran after {@code 1_inline} and before {@code 2_symbol-dce}. */
  private static List<InputFile> files(InputFile input) {
    if (!Files.isDirectory(input.path())) {
      return List.of(input);
    }
    return NumberedFile.in(input.path(), TREE_FILE).stream()
        .sorted(
            Comparator.comparing(
                (NumberedFile file) ->
                    Splitter.on('_')
                        .omitEmptyStrings()
                        .splitToStream(file.group(1))
                        .mapToInt(Integer::parseInt)
                        .toArray(),
                Arrays::compare))
        .map(NumberedFile::input)
        .toList();
  }

  @Override
  public IrDump read(InputFile input) {
    Reading reading =
        new Reading(
            input.path(),
            files(input).stream()
                .noneMatch(file -> TextLines.any(file, line -> line.contains(MARK + "After"))));
    for (InputFile file : files(input)) {
      DumpSection.forEach(
          file, line -> line.contains(MARK), section -> reading.add(file.path(), section));
    }
    reading.finish();
    return reading.dump.build(reading.cut ? IrDump.Ending.CUT : IrDump.Ending.UNKNOWN);
  }

  private static final class Reading {
    final DumpBuilder dump;
    boolean cut;
    private final Interner<MlirSyntax> syntaxes = Interners.newStrongInterner();
    private Set<String> ofFirstModule = Set.of();

    /** In such a log, the text before one pass is what the pass before it left. */
    private final boolean onlyBefore;

    private String pending = "";
    private String onModule = "";

    Reading(Path path, boolean onlyBefore) {
      this.onlyBefore = onlyBefore;
      dump = new DumpBuilder(path, "MLIR");
    }

    void add(Path file, DumpSection section) {
      Matcher header = HEADER.matcher(section.header());
      if (!header.find()
          || (section.isLast()
              && (String.join("", section.lines()).isBlank()
                  || !Brackets.areBalanced(section.lines())
                  || operation(section) < 0))) {
        cut |= section.isLast();
        return;
      }
      Map<String, IrText> texts = functions(file, section);
      if (header.group(1).equals("Before")) {
        if (onlyBefore) {
          addResultOfPending(texts, header, section);
        }
        Sets.difference(texts.keySet(), dump.live())
            .immutableCopy()
            .forEach(
                function -> dump.add(function, IrStep.input(requireNonNull(texts.get(function)))));
        return;
      } else if (header.group(3) != null) {
        dump.warn("the pass " + header.group(2) + " failed");
      }
      String pass = dump.ran(pass(header));
      texts.forEach(
          (function, text) -> {
            if (header.group(6) == null
                || header.group(6).equals(function)
                || !dump.isLatest(function, text)) {
              dump.add(function, IrStep.after(pass, text));
            }
          });
      int operation = operation(section);
      if (operation >= 0 && section.lines().get(operation).startsWith("module ")) {
        noteModule(texts.keySet(), pass, section);
      }
    }

    /**
     * Modules nest, and only the outermost has every function. Those that IREE has turned into
     * binaries were not deleted.
     */
    private void noteModule(Set<String> functions, String pass, DumpSection section) {
      ofFirstModule = ofFirstModule.isEmpty() ? functions : ofFirstModule;
      dump.sawAllFunctions();
      if (!Collections.disjoint(functions, ofFirstModule)
          && section.find(
                  0, line -> line.contains("hal.executable.binary ") || line.contains("vm.module "))
              < 0) {
        dump.deleteAllBut(functions, pass);
      }
    }

    private static String pass(Matcher header) {
      return Stream.of(4, 5, 2)
          .map(header::group)
          .filter(Objects::nonNull)
          .findFirst()
          .orElseThrow();
    }

    private void addResultOfPending(
        Map<String, IrText> texts, Matcher header, DumpSection section) {
      if (!pending.isEmpty()) {
        String pass = dump.ran(pending);
        Sets.intersection(texts.keySet(), dump.live())
            .immutableCopy()
            .forEach(
                function ->
                    dump.add(function, IrStep.after(pass, requireNonNull(texts.get(function)))));
      }
      onModule = section.header().contains("('builtin.module'") ? pass(header) : onModule;
      // The inliner runs passes on each function, and its own work shows with theirs.
      pending =
          onModule.equals("inline") && !pass(header).equals(onModule)
              ? "inline, with " + pass(header)
              : pass(header);
    }

    void finish() {
      if (!pending.isEmpty()) {
        dump.warn(
            "the log has the IR before each pass, so what the last one, "
                + pending
                + ", did is not in it");
      }
    }

    private static int operation(DumpSection section) {
      return section.find(0, line -> line.endsWith("{") && !line.startsWith("#"));
    }

    /** An operation with no function in it counts as one. */
    private Map<String, IrText> functions(Path file, DumpSection section) {
      MlirSyntax syntax = syntaxes.intern(MlirSyntax.of(section.lines()));
      Map<String, IrText> texts = new LinkedHashMap<>();
      Multiset<String> names = HashMultiset.create();
      for (int i = 0; i < section.lines().size(); i++) {
        String line = section.lines().get(i);
        Matcher function = FUNCTION.matcher(line);
        if (line.endsWith("{") && function.matches()) {
          String name = CharMatcher.is('"').trimFrom(function.group(1));
          int end = endOf(section, i);
          int earlier = names.add(name, 1);
          name = earlier == 0 ? name : name + " (" + (earlier + 1) + ")";
          texts.put(
              name,
              dump.text(
                  name, file, section.firstLine() + i, section.lines().subList(i, end), syntax));
          i = end - 1;
        }
      }
      int start = operation(section);
      if (texts.isEmpty() && start >= 0 && Set.of("(module)").containsAll(dump.live())) {
        texts.put(
            "(module)",
            dump.text(
                "(module)",
                file,
                section.firstLine() + start,
                section.lines().subList(start, endOf(section, start)),
                syntax));
      }
      return texts;
    }

    private static int endOf(DumpSection section, int start) {
      String line = section.lines().get(start);
      String closing = " ".repeat(line.length() - line.stripLeading().length()) + "}";
      int last =
          section.find(start + 1, later -> later.startsWith(closing) && !later.endsWith("{"));
      return last < 0 ? section.lines().size() : last + 1;
    }
  }
}
