package dev.benchline.core.profile;

import com.google.common.collect.ImmutableMap;
import com.google.inject.AbstractModule;
import com.google.inject.multibindings.MapBinder;
import java.util.Map;

/** Binds the built-in profile formats, as {@code Map<String, ProfileFormat>}. */
public final class ProfileModule extends AbstractModule {
  @Override
  protected void configure() {
    MapBinder<String, ProfileFormat> formats =
        MapBinder.newMapBinder(binder(), String.class, ProfileFormat.class);
    builtIn().forEach((name, format) -> formats.addBinding(name).toInstance(format));
  }

  static Map<String, ProfileFormat> builtIn() {
    return ImmutableMap.of(
        "chrome",
        new ChromeTrace(),
        "ascend",
        new AscendOutput(),
        "nsys",
        new NsightTables(),
        "rocprof",
        new RocprofTables());
  }
}
