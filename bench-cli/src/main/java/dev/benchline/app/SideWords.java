package dev.benchline.app;

import com.google.common.collect.ImmutableSet;
import dev.benchline.app.config.Project;
import dev.benchline.compare.verdict.Side;
import dev.benchline.core.BenchlineException;
import dev.benchline.core.Environment;
import dev.benchline.core.ShellWords;
import dev.benchline.runner.backend.Variant;
import dev.benchline.runner.measure.Source;
import dev.benchline.runner.source.VariantChoice;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** One side of {@code ab}, as the user typed it: {@code KEY=VALUE} words. */
record SideWords(String flag, List<String> words) {
  private static final ImmutableSet<String> KEYS =
      ImmutableSet.of("rev", "dir", "backend", "compiler", "flags", "variant");
  private static final String VARIABLE = "env.";

  SideWords {
    for (String word : words) {
      int equals = word.indexOf('=');
      String key = word.substring(0, Math.max(equals, 0));
      if (!KEYS.contains(key) && !(key.startsWith(VARIABLE) && key.length() > VARIABLE.length())) {
        throw new BenchlineException(
            flag
                + " "
                + word
                + ": write KEY=VALUE, where KEY is rev, dir, backend, compiler, flags, variant or env.NAME");
      }
    }
  }

  Source source(Environment environment) {
    return new Source(last("dir").map(environment::locate).orElse(null), last("rev").orElse(null));
  }

  /** The side's own keys win over its variant, which wins over the flags that both sides share. */
  VariantChoice variant(VariantChoice common) {
    Variant own =
        Variant.PLAIN
            .withBackend(last("backend").orElse(""))
            .withCompiler(last("compiler").orElse(""))
            .withFlags(values("flags").flatMap(flags -> ShellWords.split(flags).stream()).toList());
    for (String word : words) {
      if (word.startsWith(VARIABLE)) {
        own =
            own.withVariable(
                word.substring(VARIABLE.length(), word.indexOf('=')),
                word.substring(word.indexOf('=') + 1));
      }
    }
    return last("variant").map(common::named).orElse(common).overlaidWith(own);
  }

  String label() {
    return words.isEmpty() ? Side.WORKING_TREE : ShellWords.join(words);
  }

  /** The flag and its words, with a revision such as HEAD pinned to the commit that it is now. */
  List<String> toRepeat(Project project) {
    Optional<String> pinned =
        last("rev")
            .filter(unused -> last("dir").isEmpty())
            .flatMap(name -> project.repository().flatMap(repository -> repository.commit(name)));
    Stream<String> all =
        words.stream()
            .map(
                word ->
                    word.startsWith("rev=")
                        ? pinned.map(id -> "rev=" + id.substring(0, 12)).orElse(word)
                        : word);
    return words.isEmpty() ? List.of() : Stream.concat(Stream.of(flag), all).toList();
  }

  private Optional<String> last(String key) {
    return values(key).reduce((earlier, later) -> later);
  }

  private Stream<String> values(String key) {
    return words.stream()
        .filter(word -> word.startsWith(key + "="))
        .map(word -> word.substring(key.length() + 1));
  }
}
