package dev.benchline.runner.capture;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.collect.Sets;
import dev.benchline.core.capture.CompilerCapture;
import java.util.EnumSet;
import java.util.Set;

/**
 * What to capture.
 *
 * @param repeats how many compiles to time
 */
public record CaptureOptions(Set<CompilerCapture.Part> parts, int repeats) {
  /** Every part, with enough timings for a verdict. */
  public static final CaptureOptions ALL =
      new CaptureOptions(EnumSet.allOf(CompilerCapture.Part.class), 5);

  public CaptureOptions {
    checkArgument(repeats > 0);
    parts = Sets.immutableEnumSet(parts);
  }
}
