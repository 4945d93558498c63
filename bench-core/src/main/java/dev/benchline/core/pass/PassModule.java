package dev.benchline.core.pass;

import com.google.inject.AbstractModule;
import com.google.inject.TypeLiteral;
import com.google.inject.multibindings.MapBinder;
import dev.benchline.core.plugin.Format;

/**
 * Binds the built-in formats, as {@code Map<String, Format<PassLog>>} and {@code Map<String,
 * Format<IrDump>>}.
 */
public final class PassModule extends AbstractModule {
  @Override
  protected void configure() {
    MapBinder<String, Format<PassLog>> logs =
        MapBinder.newMapBinder(
            binder(), TypeLiteral.get(String.class), new TypeLiteral<Format<PassLog>>() {});
    PassLogs.builtIn().forEach((name, format) -> logs.addBinding(name).toInstance(format));
    MapBinder<String, Format<IrDump>> dumps =
        MapBinder.newMapBinder(
            binder(), TypeLiteral.get(String.class), new TypeLiteral<Format<IrDump>>() {});
    IrDumps.builtIn().forEach((name, format) -> dumps.addBinding(name).toInstance(format));
  }
}
