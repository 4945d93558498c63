package dev.benchline.runner.harness.cargo;

import static java.util.Comparator.comparing;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.LinkedListMultimap;
import com.google.common.collect.ListMultimap;
import dev.benchline.core.JsonFields;
import dev.benchline.runner.harness.HarnessSide;
import dev.benchline.runner.harness.SourceSearch;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * What a crate's sources say of its benchmarks. That only decides which targets are worth building,
 * and explains what is left out.
 */
record CrateSources(JsonFields crate, HarnessSide side) {
  private static final String RUST = ".*\\.rs";
  static final SourceSearch CRITERION =
      SourceSearch.of(RUST, "\\bcriterion_(main|group)!|\\bCriterion::default\\b");
  static final SourceSearch LIBTEST =
      SourceSearch.of(RUST, "^[^/\\n]*#\\[(cfg_attr\\(.*,\\s*)?bench\\)?]");
  private static final SourceSearch UNSTABLE =
      SourceSearch.of(RUST, "^\\s*#!\\[feature\\(.*\\btest\\b|^\\s*#\\[bench]");
  private static final Pattern FEATURE =
      Pattern.compile("#!?\\[cfg\\((?:all\\(|any\\(|test,\\s*)*feature\\s*=\\s*\"([^\"]+)\"");

  /** Those that need features come first, so that the crate's own programs end up without. */
  List<Cargo.Selection> selections(boolean allowsUnstable) {
    ListMultimap<List<String>, String> targets = LinkedListMultimap.create();
    for (JsonFields target : crate.objects("targets")) {
      Path source = Path.of(target.text("src_path"));
      String option = Cargo.optionFor(target);
      boolean isBench = option.startsWith("--bench=");
      boolean usesLibtest =
          isBench
              ? UNSTABLE.matches(source)
              : option.matches("--lib|--bin=.*") && filesOf(source).anyMatch(LIBTEST::matches);
      if (usesLibtest && !allowsUnstable) {
        side.warn(
            "the libtest benchmarks of "
                + target.text("name")
                + " need a nightly toolchain, and are left out; set RUSTUP_TOOLCHAIN=nightly to run them");
      } else if (isBench || usesLibtest) {
        targets.put(target.texts("required-features"), option);
      }
    }
    return targets.keySet().stream()
        .sorted(comparing(List::isEmpty))
        .map(features -> new Cargo.Selection(crate, List.copyOf(targets.get(features)), features))
        .toList();
  }

  /** The files that may be a target's modules. The other files of benches/ are other targets. */
  private Stream<Path> filesOf(Path source) {
    Path folder = requireNonNull(source.getParent());
    return folder.endsWith("benches") || folder.endsWith("bin")
        ? Stream.of(source)
        : SourceSearch.files(folder).filter(file -> !file.startsWith(folder.resolve("benches")));
  }

  /** Names the features that are off, and that guard something in a file with benchmarks. */
  void nameFeaturesOff(Cargo.Built built) {
    Set<String> declared = Set.copyOf(crate.object("features").keys());
    filesOf(built.source())
        .filter(file -> CRITERION.matches(file) || LIBTEST.matches(file))
        .forEach(
            file -> {
              List<String> off =
                  FEATURE
                      .matcher(SourceSearch.text(file))
                      .results()
                      .map(found -> found.group(1))
                      .filter(one -> declared.contains(one) && !built.features().contains(one))
                      .distinct()
                      .toList();
              if (!off.isEmpty()) {
                side.warn(
                    "any benchmarks that %s has behind a feature are left out; set CARGO_ARGS=--features=%s to run them"
                        .formatted(side.folder().relativize(file), String.join(",", off)));
              }
            });
  }
}
