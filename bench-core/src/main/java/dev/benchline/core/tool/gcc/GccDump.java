package dev.benchline.core.tool.gcc;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import dev.benchline.core.pass.DumpBuilder;
import dev.benchline.core.pass.DumpSection;
import dev.benchline.core.pass.IrDump;
import dev.benchline.core.pass.IrStep;
import dev.benchline.core.pass.IrSyntax;
import dev.benchline.core.pass.NumberedFile;
import dev.benchline.core.pass.PatternSyntax;
import dev.benchline.core.plugin.Format;
import dev.benchline.core.plugin.InputFile;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The folder of {@code gcc -fdump-tree-all}, and of any dumps of its passes on the whole program.
 */
public final class GccDump implements Format<IrDump> {
  private static final Pattern FILE =
      Pattern.compile(
          "(.*)\\.\\d{3}[ti]\\.(?!(?:original|gimple|statistics|earlydebug|debug|cgraph|ipa-clones)$)([\\w-]+)");
  private static final Pattern FUNCTION =
      Pattern.compile(";; Function .*? \\(([^\\s,()]+), funcdef_no.*");
  private static final IrSyntax SYNTAX =
      new PatternSyntax(
          "^\\s*(\\[[^\\] ]+\\] )*# DEBUG .*|\\[[^\\[\\] ]+:\\d+:\\d+[^\\]]*\\] ?",
          "(?<![\\w.$])(?:[\\w.$]*_\\d+|[A-Za-z_][\\w$]*\\.\\d+)\\b");

  @Override
  public boolean recognises(InputFile file) {
    return !NumberedFile.in(file.path(), FILE).isEmpty();
  }

  @Override
  public IrDump read(InputFile folder) {
    DumpBuilder dump = new DumpBuilder(folder.path(), "GIMPLE");
    boolean complete = true;
    for (List<NumberedFile> source :
        NumberedFile.inOneFolder(folder.path(), FILE).stream()
            .collect(groupingBy(file -> file.group(1), LinkedHashMap::new, toList()))
            .values()) {
      dump.nextModule();
      complete &= addSource(dump, source);
    }
    return dump.build(complete ? IrDump.Ending.COMPLETE : IrDump.Ending.CUT);
  }

  /** Returns false if the source's dumps are cut short. */
  private static boolean addSource(DumpBuilder dump, List<NumberedFile> files) {
    for (NumberedFile file : files) {
      List<DumpSection> functions = new ArrayList<>();
      DumpSection.forEach(file.input(), line -> line.startsWith(";; Function "), functions::add);
      if (functions.stream()
          .anyMatch(
              function -> function.lines().lastIndexOf("{") > function.lines().lastIndexOf("}"))) {
        return false;
      }
      String pass = dump.ran(file.group(2));
      functions.forEach(function -> add(dump, pass, file.path(), function));
      if (!dump.live().isEmpty()) {
        dump.sawAllFunctions();
      }
    }
    return files.stream().anyMatch(file -> file.group(2).equals("optimized"));
  }

  /** The body comes after the pass's remarks, and its statements after its declarations. */
  private static void add(DumpBuilder dump, String pass, Path file, DumpSection section) {
    Matcher header = FUNCTION.matcher(section.header());
    int open = section.lines().lastIndexOf("{");
    int start = open < 0 ? -1 : section.find(open, line -> line.stripLeading().startsWith("<bb "));
    int end = section.lines().lastIndexOf("}");
    if (header.matches() && start >= 0 && start < end) {
      String function = dump.unique(header.group(1));
      dump.add(
          function,
          IrStep.after(
              pass,
              dump.text(
                  function,
                  file,
                  section.firstLine() + start,
                  section.lines().subList(start, end),
                  SYNTAX)));
    }
  }
}
