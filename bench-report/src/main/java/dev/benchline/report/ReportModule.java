package dev.benchline.report;

import com.google.inject.AbstractModule;
import com.google.inject.TypeLiteral;
import dev.benchline.core.plugin.Extensions;

/** For an injector of your own: binds the built-in reporters, as {@code Map<String, Reporter>}. */
public final class ReportModule extends AbstractModule {

  @Override
  protected void configure() {
    Extensions.builtIn().bind(binder(), TypeLiteral.get(Reporter.class));
  }
}
