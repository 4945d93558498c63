package dev.benchline.core.pass;

import com.google.inject.AbstractModule;
import com.google.inject.TypeLiteral;
import dev.benchline.core.plugin.Extensions;
import dev.benchline.core.plugin.Format;

/**
 * For an injector of your own: binds the built-in formats, as {@code Map<String, Format<PassLog>>}
 * and {@code Map<String, Format<IrDump>>}.
 */
public final class PassModule extends AbstractModule {
  @Override
  protected void configure() {
    Extensions.builtIn().bind(binder(), new TypeLiteral<Format<PassLog>>() {});
    Extensions.builtIn().bind(binder(), new TypeLiteral<Format<IrDump>>() {});
  }
}
