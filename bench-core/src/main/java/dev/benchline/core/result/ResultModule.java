package dev.benchline.core.result;

import com.google.inject.AbstractModule;
import com.google.inject.TypeLiteral;
import com.google.inject.multibindings.MapBinder;
import dev.benchline.core.importer.Importers;
import dev.benchline.core.plugin.Format;
import java.util.List;

/** Binds the built-in results formats, as {@code Map<String, Format<List<Run>>>}. */
public final class ResultModule extends AbstractModule {
  @Override
  protected void configure() {
    MapBinder<String, Format<List<Run>>> formats =
        MapBinder.newMapBinder(
            binder(), TypeLiteral.get(String.class), new TypeLiteral<Format<List<Run>>>() {});
    Importers.builtIn().forEach((name, format) -> formats.addBinding(name).toInstance(format));
  }
}
