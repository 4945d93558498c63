package dev.benchline.app;

import static java.util.Comparator.comparing;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Lists;
import dev.benchline.compare.paired.PairedSignificanceTest;
import dev.benchline.core.BenchlineException;
import dev.benchline.core.result.Revision;
import dev.benchline.core.result.Run;
import dev.benchline.runner.backend.Variant;
import dev.benchline.runner.measure.RunOptions;
import dev.benchline.runner.measure.RunResult;
import dev.benchline.runner.measure.Runner;
import dev.benchline.runner.measure.Source;
import dev.benchline.runner.measure.Suite;
import dev.benchline.runner.source.VariantChoice;
import java.util.List;
import java.util.Map;

/** Measures a suite by itself, at one revision or at many. */
record Running(Services services, RunRequest request) {
  private static final int MOST_SWEPT = 512;

  RunResult one() {
    Suite suite = services.suite(request, request.paths);
    RunOptions options = options().source(new Source(null, request.revision));
    try {
      return request.record
          ? services.runner().run(suite, options, services.history())
          : services.runner().run(suite, options);
    } catch (Runner.NotKept e) {
      services.settings.problems.accept(e);
      return e.result();
    }
  }

  List<Run> each(String range) {
    List<String> commits = services.project().repositoryFor("--rev").commits(range);
    if (commits.isEmpty()) {
      throw new BenchlineException(
          "nothing to run: there is no commit in " + range + "; the older end goes first");
    }
    try {
      return services
          .runner()
          .runEach(
              services.suite(request, request.paths),
              options(),
              commits,
              request.record ? services.history() : null);
    } catch (Runner.NotKept e) {
      services.settings.problems.accept(e);
      return e.runs();
    }
  }

  RunOptions options() {
    RunOptions options = request.options.choices(swept(variants())).recordAs(this::recordedAs);
    return request.sweeps.isEmpty() ? options : options.sweep(new PairedSignificanceTest());
  }

  private List<VariantChoice> swept(List<VariantChoice> variants) {
    if (request.sweeps.isEmpty()) {
      return variants;
    } else if (variants.size() > 1) {
      throw new BenchlineException("a sweep takes one backend or variant");
    } else if (request.sweeps.values().stream()
            .mapToDouble(List::size)
            .reduce(1, (all, values) -> all * values)
        > MOST_SWEPT) {
      throw new BenchlineException(
          "the sweeps make over " + MOST_SWEPT + " variants; give fewer values");
    }
    List<List<Map.Entry<String, String>>> settings =
        request.sweeps.entrySet().stream()
            .map(
                sweep ->
                    Lists.transform(sweep.getValue(), value -> Map.entry(sweep.getKey(), value)))
            .toList();
    return Lists.cartesianProduct(settings).stream()
        .map(values -> variants.get(0).withParameters(ImmutableMap.copyOf(values)))
        .toList();
  }

  /** Uncommitted changes are no commit's, whichever is named. */
  private Revision recordedAs(Revision found) {
    Revision named = request.recordAs.over(found, services.project());
    return found.dirty()
            && services
                .project()
                .repository()
                .flatMap(repository -> repository.commit(named.id()))
                .isPresent()
        ? named.asDirty()
        : named;
  }

  /** The baseline first. */
  private List<VariantChoice> variants() {
    List<String> variants = request.variants;
    if (!variants.isEmpty() && request.backends.size() > 1) {
      throw new BenchlineException(
          "give several backends or several variants, not both; a variant can name its backend");
    }
    List<String> names =
        (variants.isEmpty() ? request.backends : variants).stream().distinct().toList();
    if (request.baseline != null && !names.contains(request.baseline)) {
      throw new BenchlineException(
          "--baseline " + request.baseline + " is not among the variants or backends to run");
    }
    String first = request.baseline == null ? services.config().baseline() : request.baseline;
    Variant common =
        request.common.withBackend(
            request.backends.isEmpty()
                ? request.choice().under().backend()
                : request.backends.get(0));
    return names.isEmpty()
        ? List.of(request.choice())
        : names.stream()
            .sorted(comparing(name -> !name.equals(first)))
            .map(
                name ->
                    variants.isEmpty()
                        ? VariantChoice.of(common.withBackend(name))
                        : VariantChoice.of(common).named(name))
            .map(request::cooled)
            .toList();
  }
}
