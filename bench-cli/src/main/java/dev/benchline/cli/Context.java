package dev.benchline.cli;

import com.google.common.collect.Iterables;
import com.google.inject.CreationException;
import com.google.inject.Guice;
import com.google.inject.Injector;
import com.google.inject.Key;
import dev.benchline.cli.config.Project;
import dev.benchline.compare.history.History;
import dev.benchline.core.BenchlineException;
import dev.benchline.core.Progress;
import dev.benchline.core.graph.GraphModule;
import dev.benchline.core.pass.PassModule;
import dev.benchline.core.plugin.Plugins;
import dev.benchline.core.profile.ProfileModule;
import dev.benchline.core.result.ResultModule;
import dev.benchline.core.store.Store;
import dev.benchline.report.ReportModule;
import dev.benchline.report.Reporter;
import dev.benchline.report.publish.PublishModule;
import dev.benchline.runner.backend.BackendModule;
import dev.benchline.runner.backend.Backends;
import dev.benchline.runner.measure.Runner;
import jakarta.inject.Provider;
import java.time.Clock;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** What every command needs: its streams, and the parts that Guice wires together. */
final class Context {
  private final Outputs outputs;

  /** Made after parsing, so that {@code --help} does not pay for it. */
  private final Injector injector;

  Context(Outputs outputs) {
    this.outputs = outputs;
    try {
      this.injector =
          Guice.createInjector(
              Iterables.concat(
                  List.of(
                      new ResultModule(),
                      new ProfileModule(),
                      new PassModule(),
                      new GraphModule(),
                      new BackendModule(),
                      new ReportModule(),
                      new PublishModule()),
                  Plugins.modules()));
    } catch (CreationException e) {
      throw new BenchlineException(
          "a plug-in cannot be used: " + e.getErrorMessages().iterator().next().getMessage(), e);
    }
  }

  Outputs outputs() {
    return outputs;
  }

  <T> T get(Class<T> type) {
    return injector.getInstance(type);
  }

  <T> T get(Key<T> key) {
    return injector.getInstance(key);
  }

  Reporter reporter(String name) {
    Map<String, Provider<Reporter>> reporters =
        injector.getInstance(new Key<Map<String, Provider<Reporter>>>() {});
    Provider<Reporter> reporter = reporters.get(name.toLowerCase(Locale.ROOT));
    if (reporter == null) {
      throw new BenchlineException(
          "unknown format \""
              + name
              + "\"; the formats are "
              + String.join(", ", reporters.keySet()));
    }
    return reporter.get();
  }

  Runner runner(Project project, Progress progress) {
    return new Runner(
        project.store(),
        get(Backends.class).withFirst(project.config().backends()),
        progress,
        Clock.systemUTC());
  }

  History history(Store store) {
    return new History(store, outputs::warn);
  }
}
