package dev.benchline.compare.pass;

import com.google.common.collect.Lists;
import dev.benchline.core.pass.IrDump;
import dev.benchline.core.pass.IrStep;
import dev.benchline.core.pass.IrText;
import java.util.List;
import java.util.stream.Stream;

/** One side's passes over one function, with a cursor that moves from change to change. */
final class PassCursor {
  private final List<IrDump.Effect> effects;
  private final boolean exact;
  private int lastCommon = -1;
  private int cursor = -1;

  /** A function that the dump lacks is absent from the start. */
  PassCursor(IrDump dump, String function, boolean exact) {
    List<IrDump.Effect> all = dump.effects(function, exact);
    this.effects =
        all.isEmpty() ? List.of(new IrDump.Effect(IrStep.input(IrText.ABSENT), true, null)) : all;
    this.exact = exact;
    advance();
  }

  /** Takes the change at the cursor as common to both sides. */
  void advance() {
    lastCommon = cursor;
    do {
      cursor++;
    } while (cursor < effects.size() && !effects.get(cursor).changed());
  }

  boolean isOver() {
    return cursor >= effects.size();
  }

  boolean isAtStart() {
    return lastCommon < 0;
  }

  IrStep step() {
    return effects.get(cursor).step();
  }

  boolean agreesWith(PassCursor other) {
    return !isOver() && !other.isOver() && step().digest(exact) == other.step().digest(exact);
  }

  /** The passes that ran idly between the last common change and the cursor. */
  List<String> idlePasses() {
    return effects.subList(lastCommon + 1, cursor).stream()
        .map(effect -> effect.step().pass())
        .toList();
  }

  /**
   * The whole function as it was at the last common change, or as near before it as was printed.
   */
  IrText commonText() {
    return wholeTexts(Lists.reverse(effects.subList(0, cursor))).findFirst().orElse(IrText.ABSENT);
  }

  /** The whole function at the cursor, or as soon after it as was printed. */
  IrText text() {
    return wholeTexts(effects.subList(cursor, effects.size()))
        .findFirst()
        .orElseGet(this::commonText);
  }

  long finalDigest() {
    return Lists.reverse(effects).stream()
        .filter(effect -> effect.changed() || effect.step().text() != null)
        .findFirst()
        .orElseThrow()
        .step()
        .digest(exact);
  }

  boolean reaches(long digest) {
    return effects.subList(cursor, effects.size()).stream()
        .anyMatch(effect -> effect.step().digest(exact) == digest);
  }

  private static Stream<IrText> wholeTexts(List<IrDump.Effect> effects) {
    return effects.stream()
        .map(IrDump.Effect::step)
        .filter(step -> step.kind() != IrStep.Kind.LOOP)
        .flatMap(step -> Stream.ofNullable(step.text()));
  }
}
