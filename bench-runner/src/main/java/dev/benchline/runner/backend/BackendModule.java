package dev.benchline.runner.backend;

import com.google.inject.AbstractModule;
import com.google.inject.multibindings.MapBinder;

/** Binds the built-in backends, as {@code Map<String, Backend>}. */
public final class BackendModule extends AbstractModule {
  @Override
  protected void configure() {
    MapBinder<String, Backend> backends =
        MapBinder.newMapBinder(binder(), String.class, Backend.class);
    Backends.builtIn().forEach((name, backend) -> backends.addBinding(name).toInstance(backend));
  }
}
