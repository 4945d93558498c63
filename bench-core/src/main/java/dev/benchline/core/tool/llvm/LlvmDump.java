package dev.benchline.core.tool.llvm;

import com.google.common.base.CharMatcher;
import com.google.common.collect.Lists;
import dev.benchline.core.file.TextLines;
import dev.benchline.core.pass.DumpBuilder;
import dev.benchline.core.pass.DumpSection;
import dev.benchline.core.pass.IrDump;
import dev.benchline.core.pass.IrStep;
import dev.benchline.core.pass.IrSyntax;
import dev.benchline.core.pass.IrText;
import dev.benchline.core.plugin.Format;
import dev.benchline.core.plugin.InputFile;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The log of {@code -print-changed} or {@code -print-after-all}, up to the back end. */
public final class LlvmDump implements Format<IrDump> {
  @Override
  public boolean recognises(InputFile file) {
    return TextLines.any(file, LlvmHeader::isOne);
  }

  @Override
  public IrDump read(InputFile file) {
    Reading reading = new Reading(file.path());
    DumpSection.forEach(file, LlvmHeader::isOne, reading::add);
    return reading.finish();
  }

  private static final class Reading {
    private static final IrSyntax SYNTAX = new LlvmSyntax();
    private static final Pattern FACT =
        Pattern.compile(
            "target (triple) = \"(.*)\"|!\\d+ = !\\{!\"()(.* version .*)\"\\}|attributes .*\"target-(cpu)\"=\"([^\"]*)\".*");

    private final Path file;
    private final DumpBuilder dump;
    private final Map<String, String> names = new HashMap<>();
    private String current = "";
    private List<String> currentLines = List.of();
    private @Nullable Set<List<String>> currentBlocks;
    private boolean printsChanges;
    private boolean moduleScope;
    private boolean inBackEnd;
    private boolean broken;
    private IrDump.Ending ending = IrDump.Ending.UNKNOWN;

    Reading(Path file) {
      this.file = file;
      this.dump = new DumpBuilder(file, "LLVM IR");
    }

    void add(DumpSection section) {
      LlvmHeader header = LlvmHeader.parse(section.header());
      if (header.kind() == LlvmHeader.Kind.START
          || (inBackEnd
              && header.isOnModule()
              && header.kind() == LlvmHeader.Kind.DUMP
              && !printsChanges)) {
        dump.nextModule();
        names.clear();
        inBackEnd = false;
      }
      inBackEnd |= header.kind() == LlvmHeader.Kind.BACK_END;
      if (inBackEnd) {
        ending = IrDump.Ending.COMPLETE;
        return;
      }
      printsChanges |= header.kind() == LlvmHeader.Kind.START;
      broken = header.kind() == LlvmHeader.Kind.CUT;
      header.functions().stream().findFirst().ifPresent(function -> current = name(function));
      switch (header.kind()) {
        case START, DUMP, INVALIDATED -> addDump(header, section);
        case IDLE -> addIdle(header);
        default -> {}
      }
      ending =
          broken || header.isOnLoop() || (printsChanges && !header.isOnModule())
              ? IrDump.Ending.CUT
              : IrDump.Ending.UNKNOWN;
    }

    private String name(String function) {
      return names.computeIfAbsent(function, dump::unique);
    }

    private void addIdle(LlvmHeader header) {
      IrStep step = IrStep.idle(dump.ran(header.pass()));
      (header.isOnModule() ? List.copyOf(dump.live()) : named(header))
          .forEach(function -> dump.add(function, step));
    }

    private List<String> named(LlvmHeader header) {
      return header.functions().isEmpty()
          ? List.of(current)
          : Lists.transform(header.functions(), this::name);
    }

    private void addDump(LlvmHeader header, DumpSection section) {
      Map<String, IrText> texts = functions(section);
      boolean wholeModule = section.find(0, line -> line.startsWith("; ModuleID")) >= 0;
      if (broken || (section.isLast() && texts.isEmpty())) {
        broken |= !header.isOnModule() || !wholeModule;
        return;
      } else if (wholeModule && dump.facts.isEmpty()) {
        noteFacts(section.lines());
      }
      if (header.kind() == LlvmHeader.Kind.START) {
        texts.forEach((function, text) -> dump.add(function, IrStep.input(text)));
      } else if (texts.isEmpty() && header.kind() == LlvmHeader.Kind.INVALIDATED) {
        dump.add(current, new IrStep(dump.ran(header.pass()), IrStep.Kind.LOOP_DELETED, null));
      } else if (texts.isEmpty() && header.isOnLoop()) {
        addLoop(dump.ran(header.pass()), section);
      } else {
        moduleScope |=
            wholeModule
                && !header.isOnModule()
                && header.isOnLoop()
                && header.kind() == LlvmHeader.Kind.DUMP;
        addFunctions(header, texts, wholeModule && !section.isLast());
      }
      if (wholeModule) {
        dump.sawAllFunctions();
      }
    }

    private void addFunctions(LlvmHeader header, Map<String, IrText> texts, boolean areAll) {
      String pass = dump.ran(header.pass());
      Set<String> named = header.isOnModule() ? texts.keySet() : Set.copyOf(named(header));
      texts.forEach(
          (function, text) -> {
            if (named.contains(function) || !dump.isLatest(function, text)) {
              dump.add(function, IrStep.after(pass, text));
            }
          });
      if (areAll) {
        dump.deleteAllBut(texts.keySet(), pass);
      }
    }

    private Map<String, IrText> functions(DumpSection section) {
      Map<String, IrText> texts = new LinkedHashMap<>();
      int end = 0;
      for (int define; (define = section.find(end, line -> line.startsWith("define "))) >= 0; ) {
        end = section.find(define, line -> line.equals("}")) + 1;
        if (end == 0) {
          broken = true;
          break;
        }
        String line = section.lines().get(define);
        int at = line.indexOf('@') + 1;
        String function =
            name(CharMatcher.is('"').trimFrom(line.substring(at, LlvmSyntax.endOfName(line, at))));
        int start =
            define > 0 && section.lines().get(define - 1).startsWith("; Function Attrs")
                ? define - 1
                : define;
        List<String> lines = section.lines().subList(start, end);
        texts.put(function, dump.text(function, file, section.firstLine() + start, lines, SYNTAX));
        if (function.equals(current)) {
          currentLines = lines;
          currentBlocks = null;
        }
      }
      return texts;
    }

    private void addLoop(String pass, DumpSection section) {
      int start = section.find(0, line -> line.startsWith("; Loop:")) + 1;
      int exits = section.find(start, line -> line.startsWith("; Exit blocks"));
      List<String> loop =
          section.lines().subList(start, exits < 0 ? section.lines().size() : exits);
      if (loop.isEmpty() || (!printsChanges && isInCurrentFunction(loop))) {
        dump.add(current, IrStep.idle(pass));
      } else {
        dump.add(
            current,
            new IrStep(
                pass,
                IrStep.Kind.LOOP,
                IrText.of(file, section.firstLine() + start, loop, SYNTAX)));
      }
    }

    private boolean isInCurrentFunction(List<String> loop) {
      if (currentBlocks == null) {
        currentBlocks = blocks(currentLines);
      }
      return currentBlocks.containsAll(blocks(loop));
    }

    private static Set<List<String>> blocks(List<String> lines) {
      List<List<String>> blocks = new ArrayList<>();
      for (String line : SYNTAX.significant(lines)) {
        if (blocks.isEmpty() || line.endsWith(":") || line.equals("}")) {
          blocks.add(new ArrayList<>());
        }
        blocks.get(blocks.size() - 1).add(line);
      }
      return new HashSet<>(blocks);
    }

    private void noteFacts(List<String> module) {
      for (String line : module) {
        Matcher fact = FACT.matcher(line);
        for (int group = fact.matches() ? 1 : fact.groupCount();
            group < fact.groupCount();
            group += 2) {
          if (fact.group(group) != null) {
            dump.facts.putIfAbsent(
                fact.group(group).isEmpty() ? "compiler" : "target " + fact.group(group),
                fact.group(group + 1));
          }
        }
      }
    }

    IrDump finish() {
      dump.facts.put(
          IrDump.DUMP_FLAGS,
          (printsChanges ? "-print-changed" : "-print-after-all")
              + (moduleScope ? " -print-module-scope" : ""));
      return dump.build(ending);
    }
  }
}
