package dev.benchline.runner.run;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.Lists;
import com.google.common.collect.Streams;
import dev.benchline.core.Environment;
import dev.benchline.core.Hashes;
import dev.benchline.core.result.Measurement;
import dev.benchline.core.result.Run;
import dev.benchline.core.result.Series;
import dev.benchline.core.result.Toolchain;
import dev.benchline.runner.backend.Variant;
import dev.benchline.runner.source.Checkout;
import dev.benchline.runner.source.VariantChoice;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeSet;
import java.util.function.BinaryOperator;
import java.util.stream.Stream;

/**
 * Keeps what was measured under flags that its commit does not hold apart from that commit's own
 * results, as a variant that is named after them.
 */
public final class AdHocFlags {
  private static final int LONGEST_NAME = 60;

  private final Variant typed;
  private final Checkout checkout;

  public AdHocFlags(VariantChoice choice, Checkout checkout) {
    this.typed = choice.under().name().isEmpty() ? choice.under() : Variant.PLAIN;
    this.checkout = checkout;
  }

  /** A label stands for whatever the user says it does, so its runs stay as they are. */
  public Run rename(Run run) {
    Map<List<String>, String> flags = new LinkedHashMap<>();
    run.toolchains().forEach(used -> flags.put(List.of(used.backend(), used.variant()), of(used)));
    flags.values().removeIf(String::isEmpty);
    if (flags.isEmpty() || !run.revision().isCommit()) {
      return run;
    }
    BinaryOperator<String> name =
        (backend, variant) ->
            Optional.ofNullable(flags.get(List.of(backend, variant)))
                .map(words -> ((variant.isEmpty() ? backend : variant) + " with " + words).strip())
                .orElse(variant);
    Map<String, String> settings = new HashMap<>(run.settings());
    settings.put(Run.AD_HOC, String.join(", ", new TreeSet<>(flags.values())));
    flags.keySet().stream()
        .filter(
            key ->
                (key.get(1).isEmpty() ? key.get(0) : key.get(1)).equals(settings.get(Run.BASELINE)))
        .findFirst()
        .ifPresent(key -> settings.put(Run.BASELINE, name.apply(key.get(0), key.get(1))));
    return run.toBuilder()
        .settings(settings)
        .toolchains(
            Lists.transform(
                run.toolchains(),
                used ->
                    new Toolchain(
                        used.backend(),
                        name.apply(used.backend(), used.variant()),
                        used.version(),
                        used.hash(),
                        used.flags(),
                        used.serverOptions(),
                        used.environment(),
                        used.device())))
        .measurements(
            Lists.transform(
                run.measurements(),
                one -> renamed(one, name.apply(one.series().backend(), one.series().variant()))))
        .build();
  }

  private static Measurement renamed(Measurement one, String variant) {
    Series series = one.series();
    return one.in(
        new Series(
            series.benchmark(), series.dataset(), series.backend(), variant, series.metric()));
  }

  /** The same on every machine, wherever the project is checked out. */
  private String of(Toolchain used) {
    Map<String, String> defined =
        checkout.variants().stream()
            .filter(variant -> variant.name().equals(used.variant()))
            .findAny()
            .orElse(Variant.PLAIN)
            .environment();
    Environment surroundings = checkout.files().job().environment();
    Stream<String> inherited =
        used.environment().keySet().stream()
            .filter(
                name ->
                    name.endsWith("FLAGS")
                        && !defined.containsKey(name)
                        && !surroundings.variable(name).orElse("").isBlank())
            .map(name -> name + "=" + surroundings.variable(name).orElseThrow().strip());
    String words =
        Streams.concat(inherited, typed.flags().stream(), typed.serverOptions().stream())
            .collect(joining(" "))
            .replace(checkout.files().userRoot().toString(), ".");
    return words.length() <= LONGEST_NAME
        ? words
        : words.substring(0, LONGEST_NAME - 10) + "… " + Hashes.of(words).substring(0, 8);
  }
}
