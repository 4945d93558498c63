package dev.benchline.core.result;

import com.google.inject.AbstractModule;
import com.google.inject.TypeLiteral;
import dev.benchline.core.plugin.Extensions;
import dev.benchline.core.plugin.Format;
import java.util.List;

/**
 * For an injector of your own: binds the built-in results formats, as {@code Map<String,
 * Format<List<Run>>>}.
 */
public final class ResultModule extends AbstractModule {
  @Override
  protected void configure() {
    Extensions.builtIn().bind(binder(), new TypeLiteral<Format<List<Run>>>() {});
  }
}
