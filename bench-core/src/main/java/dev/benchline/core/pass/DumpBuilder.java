package dev.benchline.core.pass;

import com.google.common.collect.Iterables;
import com.google.common.collect.Sets;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.benchline.core.BenchlineException;
import dev.benchline.core.Internal;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Collects the steps of a dump as it is read. */
@Internal
public final class DumpBuilder {
  public final Map<String, String> facts = new HashMap<>();

  private final Path path;
  private final String language;
  private final Map<String, List<IrStep>> functions = new LinkedHashMap<>();
  private final Map<String, IrText> latest = new LinkedHashMap<>();
  private final List<String> passes = new ArrayList<>();
  private final List<String> warnings = new ArrayList<>();
  private boolean knowsAllFunctions;

  public DumpBuilder(Path path, String language) {
    this.path = path;
    this.language = language;
  }

  /** Records a run of a pass, and returns its interned name. */
  @CanIgnoreReturnValue
  public String ran(String pass) {
    passes.add(pass.intern());
    return pass.intern();
  }

  public IrText text(
      String function, Path file, long firstLine, List<String> lines, IrSyntax syntax) {
    return IrText.after(latest.get(function), file, firstLine, lines, syntax);
  }

  public void add(String function, IrStep step) {
    List<IrStep> steps = functions.computeIfAbsent(function, unused -> new ArrayList<>());
    if (steps.isEmpty() && knowsAllFunctions && step.kind() != IrStep.Kind.INPUT) {
      steps.add(IrStep.input(IrText.ABSENT));
    }
    steps.add(step);
    IrText text = step.text();
    if (text != null && text.isAbsent()) {
      latest.remove(function);
    } else if (text != null && step.kind() != IrStep.Kind.LOOP) {
      latest.put(function, text);
    }
  }

  /** The functions that have been seen and not deleted. */
  public Set<String> live() {
    return latest.keySet();
  }

  public boolean isLatest(String function, IrText text) {
    return text.equals(latest.get(function));
  }

  /** From here on, a function that is new was made by a pass. */
  public void sawAllFunctions() {
    knowsAllFunctions = true;
  }

  /** Notes the live functions that a dump of the whole module lacks. */
  public void deleteAllBut(Set<String> present, String pass) {
    Sets.difference(live(), present)
        .immutableCopy()
        .forEach(function -> add(function, IrStep.after(pass, IrText.ABSENT)));
  }

  /** Starts the functions of another source file. */
  public void nextModule() {
    latest.clear();
    knowsAllFunctions = false;
  }

  /** The name, with a number if another module has used it. */
  public String unique(String function) {
    String name = function;
    for (int copy = 2; functions.containsKey(name) && !latest.containsKey(name); copy++) {
      name = function + " (" + copy + ")";
    }
    return name;
  }

  public void warn(String warning) {
    warnings.add(warning);
  }

  public IrDump build(IrDump.Ending ending) {
    functions.values().removeIf(steps -> steps.stream().allMatch(step -> step.text() == null));
    if (functions.isEmpty()) {
      throw new BenchlineException(
          path
              + ": holds no whole function"
              + (ending == IrDump.Ending.CUT ? "; it is cut short" : ""));
    } else if (ending == IrDump.Ending.CUT) {
      warn(
          path
              + " is cut short"
              + (passes.isEmpty() ? "" : ", after " + Iterables.getLast(passes)));
    }
    return new IrDump(path, language, functions, passes, ending, facts, warnings);
  }
}
