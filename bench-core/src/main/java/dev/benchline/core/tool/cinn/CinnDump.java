package dev.benchline.core.tool.cinn;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.partitioningBy;
import static java.util.stream.Collectors.toList;

import com.google.common.collect.Iterables;
import dev.benchline.core.file.Brackets;
import dev.benchline.core.pass.DumpBuilder;
import dev.benchline.core.pass.IrDump;
import dev.benchline.core.pass.IrStep;
import dev.benchline.core.pass.IrSyntax;
import dev.benchline.core.pass.IrText;
import dev.benchline.core.pass.NumberedFile;
import dev.benchline.core.pass.PassPrinter;
import dev.benchline.core.pass.PatternSyntax;
import dev.benchline.core.plugin.Format;
import dev.benchline.core.plugin.InputFile;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The folders of CINN's pass printer, and of {@link PassPrinter}. Each graph counts as a function.
 */
public final class CinnDump implements Format<IrDump> {
  private static final Pattern FILE = Pattern.compile("pass_\\d+_(.*)_(before|after)\\.txt");

  /** CINN prints a graph's inputs and its lists of values in no fixed order. */
  private record Syntax(IrSyntax patterns) implements IrSyntax {
    private static final Pattern LIST = Pattern.compile("(\\s*\\w+_list ?= ?\\[)(.*)\\]");

    @Override
    public String withoutNoise(String line) {
      Matcher list = LIST.matcher(line);
      return list.matches()
          ? Brackets.split(list.group(2)).stream()
              .sorted()
              .collect(joining(", ", list.group(1), "]"))
          : line;
    }

    @Override
    public String renamed(String line, UnaryOperator<String> rename) {
      return patterns.renamed(line, rename);
    }

    @Override
    public List<String> significant(List<String> lines) {
      List<String> kept = new ArrayList<>(IrSyntax.super.significant(lines));
      int start = 0;
      for (int end = 0; end < kept.size(); end++) {
        if (!kept.get(end).contains("builder.create_input(")
            && !kept.get(end).stripLeading().startsWith("var ")) {
          Collections.sort(kept.subList(start, end));
          start = end + 1;
        }
      }
      return kept;
    }
  }

  private static final IrSyntax SYNTAX = new Syntax(new PatternSyntax("^$", "\\bvar_\\d+\\b"));

  @Override
  public boolean recognises(InputFile file) {
    return !NumberedFile.in(file.path(), FILE).isEmpty();
  }

  @Override
  public IrDump read(InputFile folder) {
    DumpBuilder dump = new DumpBuilder(folder.path(), "CINN");
    boolean cut = false;
    for (List<NumberedFile> graph :
        NumberedFile.in(folder.path(), FILE).stream()
            .collect(
                groupingBy(
                    file -> requireNonNull(file.path().getParent()), LinkedHashMap::new, toList()))
            .values()) {
      dump.nextModule();
      cut |= !addGraph(dump, graph);
    }
    return dump.build(cut ? IrDump.Ending.CUT : IrDump.Ending.UNKNOWN);
  }

  /** Returns false if the graph's dumps are cut short. */
  private static boolean addGraph(DumpBuilder dump, List<NumberedFile> files) {
    String graph =
        dump.unique(
            String.valueOf(files.get(0).path().toAbsolutePath().normalize().getParent())
                .replaceFirst(".*/", ""));
    Map<Boolean, List<NumberedFile>> byIsAfter =
        files.stream().collect(partitioningBy(file -> file.group(2).equals("after")));
    List<NumberedFile> before = requireNonNull(byIsAfter.get(false));
    List<NumberedFile> after = requireNonNull(byIsAfter.get(true));
    for (NumberedFile file : Iterables.concat(Iterables.limit(before, 1), after)) {
      List<String> lines = file.lines();
      if (lines.isEmpty() || !Brackets.areBalanced(lines)) {
        return false;
      }
      IrText text = dump.text(graph, file.path(), 0, lines, SYNTAX);
      dump.add(
          graph,
          file.group(2).equals("before")
              ? IrStep.input(text)
              : IrStep.after(dump.ran(file.group(1)), text));
    }
    return after.size() >= before.size();
  }
}
