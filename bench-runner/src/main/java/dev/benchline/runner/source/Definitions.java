package dev.benchline.runner.source;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import dev.benchline.core.BenchlineException;
import dev.benchline.runner.backend.ScriptedBackend;
import dev.benchline.runner.backend.Variant;
import dev.benchline.runner.revision.CompilerRecipe;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What one state of a project says of how it is built.
 *
 * @param commands those that are selected
 * @param generate a command that makes a side's generated files; null if it has no such entry
 */
public record Definitions(
    Map<String, Variant> variants,
    List<CommandDefinition> commands,
    Map<String, ScriptedBackend> backends,
    @Nullable String generate,
    @Nullable CompilerRecipe recipe) {
  /** The file that holds them, in the project's root. */
  public static final String FILE_NAME = "benchline.toml";

  public static final Definitions NONE = new Definitions(Map.of(), List.of(), Map.of(), null, null);

  public Definitions withCommands(List<CommandDefinition> others) {
    return new Definitions(variants, others, backends, generate, recipe);
  }

  public Definitions withRecipe(CompilerRecipe other) {
    return new Definitions(variants, commands, backends, generate, other);
  }

  Variant variant(String name) {
    Variant variant = variants.get(name);
    if (variant == null) {
      String known =
          variants.isEmpty() ? "" : "; there are " + String.join(", ", variants.keySet());
      throw new BenchlineException("no [variants." + name + "] in " + FILE_NAME + known);
    }
    return variant;
  }

  /** These, with the entries that only {@code others} have. */
  Definitions or(Definitions others) {
    return new Definitions(
        either(variants, others.variants),
        List.copyOf(
            either(
                    Maps.uniqueIndex(commands, CommandDefinition::name),
                    Maps.uniqueIndex(others.commands, CommandDefinition::name))
                .values()),
        either(backends, others.backends),
        generate == null ? others.generate : generate,
        recipe == null ? others.recipe : recipe);
  }

  private static <T> Map<String, T> either(Map<String, T> first, Map<String, T> second) {
    return ImmutableMap.<String, T>builder().putAll(second).putAll(first).buildKeepingLast();
  }
}
