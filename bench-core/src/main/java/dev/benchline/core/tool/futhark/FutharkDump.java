package dev.benchline.core.tool.futhark;

import com.google.common.base.CharMatcher;
import dev.benchline.core.file.Brackets;
import dev.benchline.core.pass.DumpBuilder;
import dev.benchline.core.pass.IrDump;
import dev.benchline.core.pass.IrStep;
import dev.benchline.core.pass.IrSyntax;
import dev.benchline.core.pass.IrText;
import dev.benchline.core.pass.NumberedFile;
import dev.benchline.core.pass.PatternSyntax;
import dev.benchline.core.plugin.Format;
import dev.benchline.core.plugin.InputFile;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;

/**
 * A folder of {@code NN-PASS.fut_soacs} files, each the output of {@code futhark dev}. The program
 * counts as one function.
 */
public final class FutharkDump implements Format<IrDump> {
  private static final Pattern FILE = Pattern.compile("\\d+-(.+)\\.fut_\\w+");
  private static final String PROGRAM = "program";

  /** The printer breaks lines by their length, so white space makes no difference. */
  private record Syntax(IrSyntax patterns) implements IrSyntax {
    @Override
    public String withoutNoise(String line) {
      return patterns.withoutNoise(line);
    }

    @Override
    public String renamed(String line, UnaryOperator<String> rename) {
      return CharMatcher.is(' ').removeFrom(patterns.renamed(line, rename));
    }
  }

  private static final IrSyntax SYNTAX =
      new Syntax(
          new PatternSyntax(
              "^\\s*\"[^\"]*:\\d+:\\d+[^\"]*\"$",
              "(?<![^\\s,:;(){}\\[\\]\"#~@])[^\\s,:;(){}\\[\\]\"#~@]+_\\d+\\b"));

  @Override
  public boolean recognises(InputFile file) {
    return !NumberedFile.in(file.path(), FILE).isEmpty();
  }

  @Override
  public IrDump read(InputFile folder) {
    DumpBuilder dump = new DumpBuilder(folder.path(), "Futhark IR");
    for (NumberedFile file : NumberedFile.inOneFolder(folder.path(), FILE)) {
      List<String> lines = file.lines();
      if (!Brackets.areBalanced(lines) || lines.stream().noneMatch(line -> line.endsWith("= {"))) {
        return dump.build(IrDump.Ending.CUT);
      }
      IrText text = dump.text(PROGRAM, file.path(), 0, lines, SYNTAX);
      dump.add(
          PROGRAM,
          file.group(1).equals("input")
              ? IrStep.input(text)
              : IrStep.after(dump.ran(file.group(1)), text));
    }
    return dump.build(IrDump.Ending.UNKNOWN);
  }
}
