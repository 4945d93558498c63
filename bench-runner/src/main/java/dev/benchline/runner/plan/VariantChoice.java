package dev.benchline.runner.plan;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.ImmutableList;
import dev.benchline.core.Internal;
import dev.benchline.core.ShellWords;
import dev.benchline.runner.backend.Parameters;
import dev.benchline.runner.backend.Variant;
import dev.benchline.runner.server.CacheEvictor;
import java.util.List;
import java.util.stream.Stream;

/**
 * A variant as the user asked for it. Its names are looked up for each side, since a revision has
 * its own definitions.
 *
 * @param under what the named variants override
 * @param over what overrides them
 * @param tags what is added to its name
 */
@Internal
public record VariantChoice(Variant under, List<String> names, Variant over, List<String> tags) {
  public static VariantChoice of(Variant variant) {
    return new VariantChoice(variant, List.of(), Variant.PLAIN, List.of());
  }

  public VariantChoice named(String name) {
    return new VariantChoice(
        under, ImmutableList.<String>builder().addAll(names).add(name).build(), over, tags);
  }

  public VariantChoice overlaidWith(Variant top) {
    return new VariantChoice(under, names, over.overlaidWith(top), tags);
  }

  /** With one more variable, and so a series of its own. */
  private VariantChoice tagged(String tag, String variable, String value) {
    return new VariantChoice(
        under,
        names,
        over.withVariable(variable, value),
        ImmutableList.<String>builder().addAll(tags).add(tag).build());
  }

  public VariantChoice withColdCache() {
    return tagged("cold", CacheEvictor.VARIABLE, "1");
  }

  /** {@code settings} are like {@code TILE=16}. */
  public VariantChoice withParameters(List<String> settings) {
    return tagged(String.join(",", settings), Parameters.VARIABLE, ShellWords.join(settings));
  }

  Variant in(Definitions definitions) {
    Variant whole =
        names.stream()
            .map(definitions::variant)
            .reduce(under, Variant::overlaidWith)
            .overlaidWith(over);
    return tags.isEmpty()
        ? whole
        : whole.named(
            Stream.concat(Stream.of(whole.name()).filter(name -> !name.isEmpty()), tags.stream())
                .collect(joining(",")));
  }
}
