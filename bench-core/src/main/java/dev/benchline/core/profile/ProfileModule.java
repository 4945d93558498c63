package dev.benchline.core.profile;

import com.google.inject.AbstractModule;
import com.google.inject.TypeLiteral;
import dev.benchline.core.plugin.Extensions;

/**
 * For an injector of your own: binds the built-in profile formats, as {@code Map<String,
 * ProfileFormat>}.
 */
public final class ProfileModule extends AbstractModule {
  @Override
  protected void configure() {
    Extensions.builtIn().bind(binder(), TypeLiteral.get(ProfileFormat.class));
  }
}
