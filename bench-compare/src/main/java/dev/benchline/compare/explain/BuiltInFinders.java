package dev.benchline.compare.explain;

import com.google.inject.AbstractModule;
import com.google.inject.multibindings.MapBinder;
import dev.benchline.compare.pass.CaptureChanges;
import dev.benchline.core.Internal;
import dev.benchline.core.capture.CompilerCapture;
import java.util.List;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Predicate;

/**
 * Binds Benchline's own finders of evidence. Among findings of one rank, an earlier finder's come
 * first.
 */
@Internal
public final class BuiltInFinders extends AbstractModule {
  @Override
  protected void configure() {
    MapBinder<String, EvidenceFinder> finders =
        MapBinder.newMapBinder(binder(), String.class, EvidenceFinder.class);
    finders
        .addBinding("the settings")
        .toInstance(regression -> regression.sides().origin().findings());
    finders.addBinding("the IR").toInstance(BuiltInFinders::passes);
    finders.addBinding("the pass timings").toInstance(BuiltInFinders::passTimes);
    finders.addBinding("the fusion groups").toInstance(BuiltInFinders::fusions);
    finders
        .addBinding("the kernel times")
        .toInstance(
            regression -> regression.kernels().findings(regression.sides().origin().isEdit()));
    finders
        .addBinding("the size of the code")
        .toInstance(
            inCode(Regression::isOfSize, (code, regression) -> CodeFindings.ofGrowth(code)));
    finders
        .addBinding("the copies")
        .toInstance(
            inCode(
                Regression::isOfRunning,
                (code, regression) ->
                    CodeFindings.ofCopies(
                        code,
                        regression.sides().origin().isEdit()
                            || regression.sides().figures().memoryRose())));
    finders
        .addBinding("the loops")
        .toInstance(
            inCode(
                Regression::isOfTime,
                (code, regression) ->
                    new LoopFindings(code, regression.sides().origin(), regression.kernels())
                        .all()));
    finders
        .addBinding("the final code")
        .toInstance(
            inCode(
                Regression::isOfTime,
                (code, regression) -> CodeFindings.ofDifference(code, regression.kernels())));
    finders
        .addBinding("the other figures")
        .toInstance(regression -> regression.sides().figures().of(regression.row().series()));
  }

  private static List<Finding> passes(Regression regression) {
    Investigation sides = regression.sides();
    return sides
        .divergences()
        .map(
            found ->
                new PassFindings(
                        found,
                        sides.origin(),
                        sides.code().map(CodeChanges::functions).orElse(Set.of()))
                    .all())
        .orElse(List.of());
  }

  private static List<Finding> passTimes(Regression regression) {
    return !regression.isOfCompileTime()
        ? List.of()
        : regression
            .captured(CompilerCapture.Part.TIMINGS)
            .flatMap(CaptureChanges::passTimes)
            .map(PassFindings::ofTimes)
            .orElse(List.of());
  }

  private static List<Finding> fusions(Regression regression) {
    Investigation sides = regression.sides();
    return !regression.isOfRunning()
        ? List.of()
        : sides
            .fusions()
            .map(
                changes ->
                    new FusionFindings(changes, sides.origin().entry(), regression.kernels()).all())
            .orElse(List.of());
  }

  private static EvidenceFinder inCode(
      Predicate<Regression> applies, BiFunction<CodeChanges, Regression, List<Finding>> finder) {
    return regression ->
        !applies.test(regression)
            ? List.of()
            : regression
                .sides()
                .code()
                .map(code -> finder.apply(code, regression))
                .orElse(List.of());
  }
}
