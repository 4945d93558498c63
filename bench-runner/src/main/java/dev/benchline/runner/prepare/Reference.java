package dev.benchline.runner.prepare;

import dev.benchline.core.Glob;
import dev.benchline.core.Program;
import dev.benchline.runner.BenchmarkFailure;
import dev.benchline.runner.build.Builder;
import dev.benchline.runner.plan.Case;
import dev.benchline.runner.plan.ReferenceChoice;
import java.nio.file.Path;
import java.util.List;

/** The entry point and the source that make a case's {@code auto output}. */
final class Reference {
  private final Case source;
  private final ReferenceChoice rule;

  Reference(Case source, List<ReferenceChoice> rules) {
    this.source = source;
    this.rule =
        rules.stream()
            .filter(one -> one.benchmark().matches(source.series().benchmark()))
            .findFirst()
            .orElse(new ReferenceChoice(Glob.ANY, "", ""));
  }

  String entry() {
    return rule.entry().isEmpty() ? source.dataset().entry() : rule.entry();
  }

  Program program() {
    Path root = source.program().root();
    return rule.file().isEmpty()
        ? source.program()
        : new Program(root.resolve(rule.file()).normalize(), root, rule.file());
  }

  boolean isOtherCode() {
    return !entry().equals(source.dataset().entry())
        || !program().file().equals(source.program().file());
  }

  Builder builder(Toolchains toolchains) throws BenchmarkFailure {
    return toolchains.referenceBuilder(source.variant(), program(), isOtherCode());
  }
}
