package dev.benchline.core.profile;

import java.util.regex.Pattern;

/**
 * What was called. A part that the profile does not give is empty.
 *
 * @param scope the XLA module or the benchmark within which the name is unique
 * @param type what kind of kernel it is, where that is not its name
 * @param core the kind of processor that ran it
 * @param shape the sizes of its inputs, or of its grid
 * @param communication true for a collective, whose time includes waiting for other ranks
 */
public record Operation(
    View view,
    String scope,
    String name,
    String type,
    String core,
    String shape,
    boolean communication) {
  private static final Pattern COLLECTIVE =
      Pattern.compile(
          "(void )?([nr]ccl|msccl|hcom_)|all-(reduce|gather|to-all)|reduce-scatter|collective-permute");

  /** A kernel, copy or memset. Its name tells whether it is a collective. */
  public static Operation kernel(String name) {
    return new Operation(View.DEVICE, "", name, "", "", "", COLLECTIVE.matcher(name).lookingAt());
  }

  public static Operation hostCall(String name) {
    return new Operation(View.HOST, "", name, "", "", "", false);
  }

  public Operation in(String otherScope) {
    return new Operation(view, otherScope, name, type, core, shape, communication);
  }

  public Operation withShape(String otherShape) {
    return new Operation(view, scope, name, type, core, otherShape, communication);
  }
}
