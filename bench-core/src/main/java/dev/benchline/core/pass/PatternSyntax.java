package dev.benchline.core.pass;

import dev.benchline.core.Internal;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** An IR whose noise and whose names can each be found by a pattern. */
@Internal
public record PatternSyntax(Pattern noise, Pattern name) implements IrSyntax {
  public PatternSyntax(String noise, String name) {
    this(Pattern.compile(noise), Pattern.compile(name));
  }

  @Override
  public String withoutNoise(String line) {
    return noise.matcher(line).replaceAll("");
  }

  @Override
  public String renamed(String line, UnaryOperator<String> rename) {
    return name.matcher(line)
        .replaceAll(found -> Matcher.quoteReplacement(rename.apply(found.group())));
  }
}
