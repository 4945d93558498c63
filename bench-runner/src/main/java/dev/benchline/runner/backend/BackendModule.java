package dev.benchline.runner.backend;

import com.google.inject.AbstractModule;
import com.google.inject.TypeLiteral;
import dev.benchline.core.plugin.Extensions;

/** For an injector of your own: binds the built-in backends, as {@code Map<String, Backend>}. */
public final class BackendModule extends AbstractModule {
  @Override
  protected void configure() {
    Extensions.builtIn().bind(binder(), TypeLiteral.get(Backend.class));
  }
}
