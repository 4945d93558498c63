package dev.benchline.runner.server;

import java.util.List;

/** An entry point's types. A tuple result counts as one value in the later dialect. */
public record Signature(String entry, List<Parameter> inputs, List<String> outputs) {
  /** The type of a parameter or a result that a dynamically typed server cannot know beforehand. */
  static final String ANY = "any";

  static boolean fits(String given, String wanted) {
    return given.equals(wanted) || given.equals(ANY) || wanted.equals(ANY);
  }

  /** A consumed input may only be freed after a call. */
  public record Parameter(String type, boolean consumed) {
    static Parameter parse(String line) {
      return new Parameter(withoutStar(line), line.startsWith("*"));
    }
  }

  static String withoutStar(String type) {
    return type.startsWith("*") ? type.substring(1) : type;
  }

  List<String> inputTypes() {
    return inputs.stream().map(Parameter::type).toList();
  }
}
