package dev.benchline.core.plugin;

import static java.util.Comparator.comparing;

import com.google.common.base.Suppliers;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import com.google.common.collect.Maps;
import com.google.common.collect.Streams;
import com.google.inject.Binder;
import com.google.inject.CreationException;
import com.google.inject.Guice;
import com.google.inject.Injector;
import com.google.inject.Key;
import com.google.inject.TypeLiteral;
import com.google.inject.multibindings.MapBinder;
import com.google.inject.util.Types;
import dev.benchline.core.BenchlineException;
import dev.benchline.core.Internal;
import jakarta.inject.Provider;
import java.util.List;
import java.util.Map;
import java.util.ServiceConfigurationError;
import java.util.ServiceLoader;
import java.util.function.Supplier;

/**
 * The formats, backends, reporters and so on that are on the class path. Benchline's own and those
 * of plug-ins come the same way: each jar names its Guice modules in {@code
 * META-INF/services/com.google.inject.Module}, and they add to the {@code MapBinder} of an
 * extension point.
 */
@Internal
public final class Extensions {
  private static final Supplier<List<com.google.inject.Module>> MODULES =
      Suppliers.memoize(Extensions::load);
  private static final Supplier<Extensions> BUILT_IN =
      Suppliers.memoize(
          () -> new Extensions(MODULES.get().stream().filter(Extensions::isBuiltIn).toList()));

  private final Injector injector;

  private Extensions(List<com.google.inject.Module> modules) {
    try {
      this.injector = Guice.createInjector(modules);
    } catch (CreationException e) {
      throw new BenchlineException(
          "a plug-in cannot be used: " + e.getErrorMessages().iterator().next().getMessage(), e);
    }
  }

  /** Benchline's own, and no plug-in's. */
  public static Extensions builtIn() {
    return BUILT_IN.get();
  }

  /** Benchline's own, then the plug-ins', and then {@code more}. */
  public static Extensions all(List<com.google.inject.Module> more) {
    List<com.google.inject.Module> modules =
        ImmutableList.copyOf(Iterables.concat(MODULES.get(), more));
    return more.isEmpty() && modules.stream().allMatch(Extensions::isBuiltIn)
        ? builtIn()
        : new Extensions(modules);
  }

  private static List<com.google.inject.Module> load() {
    try {
      return Streams.stream(
              ServiceLoader.load(com.google.inject.Module.class, Extensions.class.getClassLoader()))
          .sorted(comparing(module -> !isBuiltIn(module)))
          .toList();
    } catch (ServiceConfigurationError | LinkageError e) {
      throw new BenchlineException(
          "a plug-in cannot be loaded: " + e.getMessage() + "; check BENCHLINE_PLUGINS", e);
    }
  }

  private static boolean isBuiltIn(com.google.inject.Module module) {
    return module.getClass().getName().startsWith("dev.benchline.");
  }

  /** A class whose constructor takes extensions, such as {@code ResultFiles}. */
  public <T> T get(Class<T> type) {
    return injector.getInstance(type);
  }

  /**
   * Those of one extension point, by the names that users type. Each is made when it is first asked
   * for.
   */
  @SuppressWarnings("unchecked")
  public <T> Map<String, T> named(TypeLiteral<T> point) {
    Key<?> key = Key.get(Types.mapOf(String.class, Types.providerOf(point.getType())));
    return Maps.transformValues(
        (Map<String, Provider<T>>) injector.getInstance(key), Provider::get);
  }

  public static <T> void bind(
      Binder binder, TypeLiteral<T> point, Map<String, ? extends T> extensions) {
    MapBinder<String, T> all = MapBinder.newMapBinder(binder, TypeLiteral.get(String.class), point);
    extensions.forEach((name, extension) -> all.addBinding(name).toInstance(extension));
  }
}
