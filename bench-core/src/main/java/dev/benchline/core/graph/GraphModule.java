package dev.benchline.core.graph;

import com.google.inject.AbstractModule;
import com.google.inject.TypeLiteral;
import com.google.inject.multibindings.MapBinder;
import dev.benchline.core.plugin.Format;

/** Binds the built-in formats, as {@code Map<String, Format<Graph>>}. */
public final class GraphModule extends AbstractModule {
  @Override
  protected void configure() {
    MapBinder<String, Format<Graph>> formats =
        MapBinder.newMapBinder(
            binder(), TypeLiteral.get(String.class), new TypeLiteral<Format<Graph>>() {});
    GraphFiles.builtIn().forEach((name, format) -> formats.addBinding(name).toInstance(format));
  }
}
