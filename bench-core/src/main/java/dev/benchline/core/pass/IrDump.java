package dev.benchline.core.pass;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.ImmutableSortedMap;
import com.google.common.collect.Maps;
import dev.benchline.core.BenchlineException;
import dev.benchline.core.Glob;
import dev.benchline.core.Words;
import dev.benchline.core.capture.CompilerCapture;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The IR of one compile after each pass.
 *
 * @param language the name of its IR
 * @param functions the steps of each function, or of each module where passes work on those
 * @param passes every run, in the dump's order
 * @param facts what it tells of the compiler and its flags
 */
public record IrDump(
    Path path,
    String language,
    Map<String, List<IrStep>> functions,
    List<String> passes,
    Ending ending,
    Map<String, String> facts,
    List<String> warnings) {
  /** A fact that two dumps must share if they are to be compared. */
  public static final String DUMP_FLAGS = "dump flags";

  /** Whether the dump reaches the end of the compile. */
  public enum Ending {
    COMPLETE,
    CUT,
    /** Nothing in it is broken, but its format has no mark for the end. */
    UNKNOWN
  }

  /**
   * A step, and what it did.
   *
   * @param before the last text of its kind, or null for the first
   */
  public record Effect(IrStep step, boolean changed, @Nullable IrText before) {}

  public IrDump {
    functions = ImmutableMap.copyOf(functions);
    passes = List.copyOf(passes);
    facts = ImmutableSortedMap.copyOf(facts);
    warnings = List.copyOf(warnings);
  }

  /**
   * What each pass did to a function. The first text counts as a change.
   *
   * @param exact true to count changes of names and debug information too
   */
  public List<Effect> effects(String function, boolean exact) {
    List<Effect> effects = new ArrayList<>();
    IrText whole = null;
    IrText loop = null;
    for (IrStep step : functions.getOrDefault(function, List.of())) {
      IrText text = step.text();
      IrText before = step.kind() == IrStep.Kind.LOOP ? loop : whole;
      boolean changed =
          text == null
              ? step.kind() == IrStep.Kind.LOOP_DELETED
              : before == null || before.digest(exact) != text.digest(exact);
      effects.add(new Effect(step, changed, before));
      if (step.kind() == IrStep.Kind.LOOP) {
        loop = text;
      } else if (text != null) {
        whole = text;
        loop = changed ? null : loop;
      }
    }
    return effects;
  }

  /** This dump with only the functions whose names match. */
  public IrDump only(Glob wanted) {
    Map<String, List<IrStep>> kept = Maps.filterKeys(functions, wanted::matches);
    if (kept.isEmpty()) {
      throw new BenchlineException(
          path
              + ": no function is named "
              + wanted
              + "; it has "
              + Words.some(functions.keySet(), 20, ", "));
    }
    return new IrDump(path, language, kept, passes, ending, facts, warnings);
  }

  IrDump from(CompilerCapture capture) {
    Map<String, String> all = new HashMap<>(facts);
    all.putAll(capture.facts());
    return new IrDump(
        capture.folder(),
        language,
        functions,
        passes,
        ending == Ending.UNKNOWN ? Ending.COMPLETE : ending,
        all,
        warnings);
  }
}
