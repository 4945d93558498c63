package dev.benchline.runner.backend;

import static java.util.stream.Collectors.toSet;

import com.google.common.collect.ImmutableMap;
import com.google.inject.TypeLiteral;
import dev.benchline.core.BenchlineException;
import dev.benchline.core.Program;
import dev.benchline.core.plugin.Extensions;
import jakarta.inject.Inject;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** The backends by name, and the choice of one for a file. */
public final class Backends {
  private final ImmutableMap<String, Backend> byName;

  /** Benchline's own backends, and no plug-in's. */
  public Backends() {
    this(Extensions.builtIn().named(TypeLiteral.get(Backend.class)));
  }

  /** Where several take an extension, the first in the map's order is the default. */
  @Inject
  public Backends(Map<String, Backend> byName) {
    this.byName = ImmutableMap.copyOf(byName);
  }

  /** These backends and a project's own, which come first and may replace them. */
  public Backends withFirst(Map<String, ? extends Backend> own) {
    Map<String, Backend> all = new LinkedHashMap<>(own);
    byName.forEach(all::putIfAbsent);
    return new Backends(all);
  }

  public Set<String> names() {
    return byName.keySet();
  }

  /** A name that is not known is left to Futhark, whose later versions may have more backends. */
  public Backend named(String name) {
    return Optional.ofNullable(byName.get(name))
        .or(
            () ->
                byName.values().stream()
                    .flatMap(backend -> backend.sibling(name).stream())
                    .findFirst())
        .orElseThrow(
            () ->
                new BenchlineException(
                    "unknown backend \""
                        + name
                        + "\"; the backends are "
                        + String.join(", ", names())));
  }

  public Set<String> extensions() {
    return byName.values().stream()
        .flatMap(backend -> backend.extensions().stream())
        .collect(toSet());
  }

  /**
   * The variant with its backend filled in; empty if it names one that does not take such files.
   */
  public Optional<Variant> resolve(Variant variant, String extension) {
    return candidates(variant, extension).findFirst().map(variant::withBackend);
  }

  /** The same, but a backend that claims the program goes before the others that could be meant. */
  public Optional<Variant> resolve(Variant variant, Program program) {
    return candidates(variant, program.extension())
        .filter(name -> name.equals(variant.backend()) || named(name).claims(program))
        .findFirst()
        .map(variant::withBackend)
        .or(() -> resolve(variant, program.extension()));
  }

  private Stream<String> candidates(Variant variant, String extension) {
    Stream<String> candidates =
        variant.backend().isEmpty()
            ? names().stream()
            : Stream.concat(
                Stream.of(variant.backend()),
                names().stream().filter(name -> named(name).aliases().contains(variant.backend())));
    return candidates.filter(name -> named(name).extensions().contains(extension));
  }
}
