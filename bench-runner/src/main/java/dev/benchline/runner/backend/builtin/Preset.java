package dev.benchline.runner.backend.builtin;

import dev.benchline.core.Program;
import dev.benchline.runner.backend.Backend;
import dev.benchline.runner.backend.CompilerDriver;
import dev.benchline.runner.backend.Tools;
import dev.benchline.runner.backend.Variant;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Predicate;

/** A backend that is only data and a constructor. */
record Preset(
    Set<String> extensions,
    String commentMarker,
    Set<String> aliases,
    Predicate<Program> claimed,
    BiFunction<Variant, Tools, CompilerDriver> driver)
    implements Backend {
  Preset(
      Set<String> extensions,
      String commentMarker,
      Set<String> aliases,
      BiFunction<Variant, Tools, CompilerDriver> driver) {
    this(extensions, commentMarker, aliases, program -> false, driver);
  }

  @Override
  public boolean claims(Program program) {
    return claimed.test(program);
  }

  @Override
  public CompilerDriver compiler(Variant variant, Tools tools) {
    return driver.apply(variant, tools);
  }
}
