package dev.benchline.runner.plan;

import com.google.common.collect.ImmutableList;
import dev.benchline.core.Internal;
import dev.benchline.runner.backend.Variant;
import java.util.List;

/**
 * A variant as the user asked for it. Its names are looked up for each side, since a revision has
 * its own definitions.
 *
 * @param under what the named variants override
 * @param over what overrides them
 */
@Internal
public record VariantChoice(Variant under, List<String> names, Variant over) {
  public static VariantChoice of(Variant variant) {
    return new VariantChoice(variant, List.of(), Variant.PLAIN);
  }

  public VariantChoice named(String name) {
    return new VariantChoice(
        under, ImmutableList.<String>builder().addAll(names).add(name).build(), over);
  }

  public VariantChoice overlaidWith(Variant top) {
    return new VariantChoice(under, names, over.overlaidWith(top));
  }

  Variant in(Definitions definitions) {
    return names.stream()
        .map(definitions::variant)
        .reduce(under, Variant::overlaidWith)
        .overlaidWith(over);
  }
}
