package dev.benchline.runner.plan;

import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One side of a comparison, as the user asked for it.
 *
 * @param folder where the suite's paths are looked up; null for the working folder
 * @param revision a name that git knows; null for the working tree as it is
 * @param variants only a run has several
 */
public record SideChoice(
    @Nullable Path folder, @Nullable String revision, List<VariantChoice> variants) {
  public static SideChoice at(@Nullable String revision, VariantChoice variant) {
    return new SideChoice(null, revision, List.of(variant));
  }
}
