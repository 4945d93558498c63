package dev.benchline.core.tool.xla;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;
import static java.util.stream.Collectors.toMap;

import dev.benchline.core.BenchlineException;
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
import java.util.LinkedHashMap;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The folder of {@code --xla_dump_to}, with {@code --xla_dump_hlo_pass_re}. Each module counts as a
 * function.
 */
public final class XlaDump implements Format<IrDump> {
  private static final Pattern FILE =
      Pattern.compile(
          "module_(\\d+)\\.(.+?)\\.(?:(before_optimizations)\\.txt|\\d{4,}\\.(.+?)\\.after_(.+?)(\\.before_.*)?\\.txt|([\\w.]*after_optimizations)\\.txt|(debug_options))");
  private static final IrSyntax SYNTAX =
      new PatternSyntax(
          "^(FileNames|FunctionNames|FileLocations|StackFrames|\\d+ .*)$|, metadata=\\{(?:[^\"}]++|\"(?:[^\"\\\\]++|\\\\.)*+\")*+\\}|(?<=^HloModule )[^, ]+|(?<=\\S) \\([^=]*\\) -> [^=]*(?= \\{$)|/\\*index=\\d+\\*/",
          "%[\\w.-]+|(?<![\\w-])[A-Za-z_][\\w-]*+(?:\\.\\d+)++");

  @Override
  public boolean recognises(InputFile file) {
    return !NumberedFile.in(file.path(), FILE).isEmpty();
  }

  @Override
  public IrDump read(InputFile folder) {
    List<NumberedFile> files = NumberedFile.inOneFolder(folder.path(), FILE);
    if (files.stream().allMatch(file -> file.group(5).isEmpty())) {
      throw new BenchlineException(
          folder.path()
              + ": has XLA's modules, but not after each pass; add --xla_dump_hlo_pass_re=.+");
    }
    DumpBuilder dump = new DumpBuilder(folder.path(), "HLO");
    boolean complete = true;
    for (List<NumberedFile> module :
        files.stream()
            .collect(groupingBy(file -> file.group(1), LinkedHashMap::new, toList()))
            .values()) {
      dump.nextModule();
      complete &= addModule(dump, module);
    }
    return dump.build(complete ? IrDump.Ending.COMPLETE : IrDump.Ending.CUT);
  }

  /** Returns false if the module's dumps are cut short. */
  private static boolean addModule(DumpBuilder dump, List<NumberedFile> files) {
    String module = dump.unique(files.get(0).group(2));
    files.stream().filter(file -> !file.group(8).isEmpty()).forEach(file -> addOptions(dump, file));
    List<NumberedFile> inOrder =
        Stream.of(3, 5, 7)
            .flatMap(part -> files.stream().filter(file -> !file.group(part).isEmpty()))
            .toList();
    for (NumberedFile file : inOrder) {
      List<String> lines = file.lines();
      if (lines.stream().noneMatch(line -> line.startsWith("ENTRY"))
          || !Brackets.areBalanced(lines)) {
        return false;
      }
      IrText text = dump.text(module, file.path(), 0, lines, SYNTAX);
      boolean isPass = !file.group(5).isEmpty() && !file.group(5).startsWith("pipeline-");
      if (!file.group(3).isEmpty()) {
        dump.add(module, IrStep.input(text));
      } else if (isPass) {
        // Copy insertion dumps its own steps, which have no next pass.
        dump.add(module, IrStep.after(dump.ran(file.group(file.group(6).isEmpty() ? 4 : 5)), text));
      } else if (!dump.isLatest(module, text)) {
        dump.add(
            module,
            IrStep.after(
                file.group(4).isEmpty()
                    ? "(after the last pass)"
                    : "(before " + file.group(4) + ")",
                text));
      }
    }
    return files.stream().anyMatch(file -> !file.group(7).isEmpty());
  }

  private static void addOptions(DumpBuilder dump, NumberedFile file) {
    file.lines().stream()
        .filter(line -> line.contains(": ") && !line.startsWith("xla_dump_"))
        .collect(
            toMap(
                line -> line.substring(0, line.indexOf(": ")),
                line -> line.substring(line.indexOf(": ") + 2),
                (one, other) -> one + ", " + other))
        .forEach(dump.facts::put);
  }
}
