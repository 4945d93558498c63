package dev.benchline.report.publish;

import com.google.inject.AbstractModule;
import com.google.inject.multibindings.MapBinder;
import dev.benchline.core.Internal;

/** Binds the built-in publishers. */
@Internal
public final class BuiltInPublishers extends AbstractModule {
  @Override
  protected void configure() {
    MapBinder<String, Publisher> publishers =
        MapBinder.newMapBinder(binder(), String.class, Publisher.class);
    publishers.addBinding("github").to(GitHub.class);
    publishers.addBinding("gitlab").to(GitLab.class);
  }
}
