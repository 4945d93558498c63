package dev.benchline.app;

import com.google.common.collect.Lists;
import dev.benchline.app.config.Project;
import dev.benchline.compare.ab.AbFile;
import dev.benchline.compare.baseline.BaseFinder;
import dev.benchline.compare.review.ReviewInputs;
import dev.benchline.compare.verdict.Comparer;
import dev.benchline.compare.verdict.Comparisons;
import dev.benchline.compare.verdict.Side;
import dev.benchline.core.BenchlineException;
import dev.benchline.core.result.Repeats;
import dev.benchline.core.result.Revision;
import dev.benchline.core.result.Run;
import dev.benchline.report.Report;
import dev.benchline.report.view.AbView;
import dev.benchline.report.view.RunView;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Shows and compares results that were measured earlier. */
record Comparing(Services services) {
  Report show(List<String> names) {
    String first = names.get(0);
    if (names.size() == 1
        && AbFile.find(services.environment.locate(first), first, services.store()).isEmpty()
        && !services.finder().standsForFiles(first)) {
      return RunView.of(find(first).run());
    }
    ReviewInputs files = ReviewInputs.read(names, services.inputs(), services.store());
    if (files.paired().isEmpty()) {
      return RunView.of(Repeats.joined(Lists.transform(files.runs(), ReviewInputs.Named::content)));
    } else if (files.paired().size() + files.runs().size() > 1) {
      throw new BenchlineException(
          "an ab result can be shown only with its other shards, which need the same revision, benchmarks, backends, number and --durations; \"benchline comment\" takes any mix");
    }
    return AbView.of(files.paired().get(0).content());
  }

  Side find(String name) {
    return services.finder().find(name, services.project().machineName());
  }

  /** With no bases, the base is looked for in the history of {@code branch}. */
  Comparisons compare(List<String> bases, Side head, @Nullable String branch) {
    if (bases.isEmpty()) {
      return withHistory(head, branch);
    }
    Side base =
        bases.size() == 1
            ? services.finder().findBase(bases.get(0), head.run())
            : new Side(String.join(", ", bases), Repeats.joined(services.inputs().read(bases)));
    return new Comparer(services.thresholds(), services.config().renames()).compare(base, head);
  }

  /**
   * A file that does not say where and of what it was measured is taken to be of the checkout,
   * here.
   */
  private Comparisons withHistory(Side head, @Nullable String branch) {
    Project project = services.project();
    Run run = head.run();
    Revision revision =
        run.revision().id().isEmpty() && !project.store().holds(run.id())
            ? project.checkedOut()
            : run.revision();
    String machine =
        run.machine().name().isEmpty()
            ? project.machineName()
            : project.chosenMachineName().orElse(run.machine().name());
    BaseFinder finder =
        new BaseFinder(
            services.history(),
            services.repository(),
            services.thresholds(),
            project.config().renames());
    return finder.compare(
        new Side(head.label(), run.attributedTo(revision, machine)),
        project.branch(branch),
        services.settings.depth);
  }
}
