package dev.benchline.compare.pass;

import static java.util.Objects.requireNonNull;

import dev.benchline.core.pass.IrDump;
import dev.benchline.core.pass.IrStep;
import dev.benchline.core.pass.IrText;
import java.util.Collections;
import java.util.Optional;
import java.util.Set;

/**
 * Walks the changes of two builds together. Pairing their dumps by position would fail, since a
 * flag also changes which passes run.
 */
final class DivergenceFinder {
  private final IrDump base;
  private final IrDump head;
  private final boolean exact;
  private final Set<String> basePasses;
  private final Set<String> headPasses;
  private final boolean baseIsCut;
  private final boolean headIsCut;

  DivergenceFinder(IrDump base, IrDump head, boolean exact) {
    this.base = base;
    this.head = head;
    this.exact = exact;
    this.basePasses = Set.copyOf(base.passes());
    this.headPasses = Set.copyOf(head.passes());
    this.baseIsCut = isCut(base, head);
    this.headIsCut = isCut(head, base);
  }

  /**
   * A dump that was cut between two passes looks whole, but stops while the other goes on. If only
   * one pass follows, that one was switched off.
   */
  static boolean isCut(IrDump dump, IrDump other) {
    int length = dump.passes().size();
    return dump.ending() == IrDump.Ending.CUT
        || (dump.ending() == IrDump.Ending.UNKNOWN
            && length < other.passes().size()
            && other.passes().subList(0, length).equals(dump.passes())
            && Set.copyOf(other.passes().subList(length, other.passes().size())).size() > 1);
  }

  Optional<Divergence> find(String baseName, String headName) {
    if ((baseIsCut && !base.functions().containsKey(baseName))
        || (headIsCut && !head.functions().containsKey(headName))) {
      return Optional.empty();
    }
    PassCursor before = new PassCursor(base, baseName, exact);
    PassCursor after = new PassCursor(head, headName, exact);
    while (before.agreesWith(after)) {
      before.advance();
      after.advance();
    }
    if ((before.isOver() && (after.isOver() || baseIsCut)) || (after.isOver() && headIsCut)) {
      return Optional.empty();
    }
    boolean meetAgain =
        before.finalDigest() == after.finalDigest()
            || (baseIsCut && after.reaches(before.finalDigest()))
            || (headIsCut && before.reaches(after.finalDigest()));
    Divergence.Cause cause = cause(before, after);
    return Optional.of(
        switch (cause) {
          case INPUT, FIRST_DUMP ->
              new Divergence(headName, null, cause, !meetAgain, before.text(), after.text());
          case BOTH ->
              new Divergence(
                  headName,
                  before.step().pass(),
                  cause,
                  !meetAgain,
                  comparable(before, after),
                  comparable(after, before));
          case BASE_ONLY ->
              new Divergence(
                  headName,
                  before.step().pass(),
                  cause,
                  !meetAgain,
                  before.text(),
                  after.isAtStart() ? after.text() : after.commonText());
          case NEW_ONLY ->
              new Divergence(
                  headName,
                  after.step().pass(),
                  cause,
                  !meetAgain,
                  before.isAtStart() ? before.text() : before.commonText(),
                  after.text());
        });
  }

  private static IrText comparable(PassCursor side, PassCursor other) {
    return side.step().kind() == IrStep.Kind.LOOP && other.step().kind() == IrStep.Kind.LOOP
        ? requireNonNull(side.step().text())
        : side.text();
  }

  private Divergence.Cause cause(PassCursor before, PassCursor after) {
    if (before.isOver() || after.isOver()) {
      return after.isOver() ? Divergence.Cause.BASE_ONLY : Divergence.Cause.NEW_ONLY;
    } else if (before.step().kind() == IrStep.Kind.INPUT
        || after.step().kind() == IrStep.Kind.INPUT) {
      return Divergence.Cause.INPUT;
    } else if (before.step().pass().equals(after.step().pass())) {
      return before.isAtStart() ? Divergence.Cause.FIRST_DUMP : Divergence.Cause.BOTH;
    }
    return baseWentFirst(before, after) ? Divergence.Cause.BASE_ONLY : Divergence.Cause.NEW_ONLY;
  }

  /**
   * Each side has a change by a different pass, and the one that comes first in the pipeline is to
   * blame.
   */
  private boolean baseWentFirst(PassCursor before, PassCursor after) {
    String basePass = before.step().pass();
    String headPass = after.step().pass();
    // An earlier idle run on both sides says nothing of this one.
    boolean idleOnHead =
        Collections.frequency(after.idlePasses(), basePass)
            > Collections.frequency(before.idlePasses(), basePass);
    boolean idleOnBase =
        Collections.frequency(before.idlePasses(), headPass)
            > Collections.frequency(after.idlePasses(), headPass);
    if (idleOnHead != idleOnBase) {
      return idleOnHead;
    } else if (headPasses.contains(basePass) != basePasses.contains(headPass)) {
      return !headPasses.contains(basePass);
    } else if (before.idlePasses().size() != after.idlePasses().size()) {
      return before.idlePasses().size() < after.idlePasses().size();
    }
    return runsMoreOften(basePass, base, head) || !runsMoreOften(headPass, head, base);
  }

  private static boolean runsMoreOften(String pass, IrDump dump, IrDump other) {
    return Collections.frequency(dump.passes(), pass) > Collections.frequency(other.passes(), pass);
  }
}
