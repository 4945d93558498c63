package dev.benchline.core.pass;

import org.jspecify.annotations.Nullable;

/**
 * One run of a pass on one function.
 *
 * @param text null where the dump has none
 */
public record IrStep(String pass, Kind kind, @Nullable IrText text) {
  /** What the dump says of the run. */
  public enum Kind {
    /** No run: the text is what the first pass was given. */
    INPUT,
    /** The text is the whole function. */
    WHOLE,
    /** The text is one loop, and can be compared only with another. */
    LOOP,
    /** The pass deleted the loop that it ran on. */
    LOOP_DELETED,
    /** The pass changed nothing. */
    IDLE
  }

  public static IrStep input(IrText text) {
    return new IrStep("input", Kind.INPUT, text);
  }

  public static IrStep after(String pass, IrText text) {
    return new IrStep(pass, Kind.WHOLE, text);
  }

  public static IrStep idle(String pass) {
    return new IrStep(pass, Kind.IDLE, null);
  }

  /** Steps with the same digest leave the function in the same state. */
  public long digest(boolean exact) {
    return text == null ? kind.name().hashCode() : text.digest(exact);
  }
}
