package dev.benchline.compare.verdict;

import com.google.common.base.Ascii;
import dev.benchline.core.Internal;

/**
 * What gates, proofs and views need to know of a comparison. Its caveats say the same to people.
 * {@code toString} gives the name that JSON uses.
 */
@Internal
public enum Fact {
  /** The user set no threshold for it. */
  DEFAULT_THRESHOLD,
  /** The sides were given different inputs, so there is no verdict. */
  UNLIKE_INPUTS,
  /** The configuration lists its removal, or its change of input, as meant. */
  INTENDED,
  /** The sides gave different results, whether or not that is allowed. */
  RESULT_DIFFERS,
  /** The change did not survive builds with aligned code. */
  LAYOUT,
  /** The executables are identical, and nothing else is known to differ. */
  SAME_CODE,
  /** Its pairs were stopped before they had a verdict, so a change in it is only suspected. */
  CUT_SHORT,
  /** The host's time of a call has changed only by what the device's time has. */
  FOLLOWS_DEVICE;

  @Override
  public String toString() {
    return Ascii.toLowerCase(name()).replace('_', '-');
  }
}
