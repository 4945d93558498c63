package dev.benchline.runner.measure;

import dev.benchline.core.Internal;

/** One side of a comparison, as the user asked for it. */
@Internal
public record SideChoice(Source source, VariantChoice variant) {}
