package dev.benchline.cli;

import dev.benchline.app.Settings;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags that say where the store and the repository under test are. */
final class StoreFlags implements SettingFlags {
  @Option(
      names = "--store",
      paramLabel = "DIR",
      description =
          "The store. Default: BENCHLINE_STORE, else .benchline at the repository's root or in the working folder.")
  @Nullable Path store;

  @Option(
      names = "--repo",
      paramLabel = "DIR",
      description = "The repository whose commits are the revisions. Default: the suite's.")
  @Nullable Path repository;

  @Override
  public void applyTo(Settings settings, Context context) {
    settings.store(store).repository(repository);
  }
}
