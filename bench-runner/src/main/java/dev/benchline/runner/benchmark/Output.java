package dev.benchline.runner.benchmark;

import dev.benchline.core.result.Outcome;
import java.util.Optional;

/** What a call returned, or what a command printed on one stream. */
public interface Output extends AutoCloseable {
  /** Starts the note on a timing whose result nothing has checked. */
  String UNCHECKED = "result unchecked: ";

  /** What an output is held to. */
  enum Basis {
    /** It is no result. A difference fails nothing, and only keeps a gain from counting. */
    PRINTED,
    NONE,
    /** The test block gives it. */
    STATED,
    /** Other code, another compiler or an unoptimised build makes it. */
    REFERENCE,
    /** The reference came out as the very build that it is to check. */
    OWN_BUILD,
    /** It is the result of the comparison's base. */
    BASE
  }

  Basis basis();

  /** False for a result of a type that cannot be stored. */
  default boolean isReadable() {
    return true;
  }

  default boolean isEmpty() {
    return false;
  }

  /** How it differs from another of its kind, beyond its tolerance. Both are readable. */
  Optional<String> differenceFrom(Output expected);

  default boolean isExactly(Output other) {
    return differenceFrom(other).isEmpty();
  }

  /** Present if it holds nothing but NaN, which would pass any code that is as broken. */
  default Optional<Outcome.Failed> flawAsReference() {
    return Optional.empty();
  }

  @Override
  void close();
}
