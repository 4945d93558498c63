package dev.benchline.runner.source;

import static java.util.stream.Collectors.joining;

import com.google.common.base.Joiner;
import com.google.common.collect.ImmutableList;
import dev.benchline.runner.backend.Variant;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * A variant as the user asked for it. Its names are looked up for each side, since a revision has
 * its own definitions.
 *
 * @param under what the named variants override
 * @param over what overrides them
 * @param tags what is added to its name
 */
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

  /** With a change that makes it a series of its own. */
  private VariantChoice tagged(String tag, Variant changed) {
    return new VariantChoice(
        under, names, changed, ImmutableList.<String>builder().addAll(tags).add(tag).build());
  }

  public VariantChoice withColdCache() {
    return tagged("cold", over.withColdCache(true));
  }

  public VariantChoice withParameters(Map<String, String> values) {
    return tagged(
        Joiner.on(',').withKeyValueSeparator('=').join(values), over.withParameters(values));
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
