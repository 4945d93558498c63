package dev.benchline.compare.review;

import com.google.common.collect.Lists;
import dev.benchline.compare.ab.AbFile;
import dev.benchline.compare.ab.AbResult;
import dev.benchline.compare.ab.AbShards;
import dev.benchline.compare.verdict.Comparison;
import dev.benchline.core.BenchlineException;
import dev.benchline.core.result.Measurement;
import dev.benchline.core.result.ResultInputs;
import dev.benchline.core.result.Revision;
import dev.benchline.core.result.Run;
import dev.benchline.core.result.Series;
import dev.benchline.core.result.Shards;
import dev.benchline.core.store.Store;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The results that a review is made of, each under the name of its file. */
public record ReviewInputs(List<Named<AbResult>> paired, List<Named<Run>> runs) {
  public record Named<T>(String name, T content) {}

  public ReviewInputs {
    paired = List.copyOf(paired);
    runs = List.copyOf(runs);
  }

  /**
   * Reads files, folders, wildcards, and the ids of {@code ab} results in the store, and joins
   * shards.
   */
  public static ReviewInputs read(List<String> typed, ResultInputs files, Store store) {
    return of(
        typed.stream()
            .flatMap(word -> files.paths(word).stream())
            .map(Path::normalize)
            .distinct()
            .toList(),
        files,
        store);
  }

  /** As {@link #read}, for single files. */
  public static ReviewInputs of(List<Path> paths, ResultInputs files, Store store) {
    List<Named<AbResult>> paired = new ArrayList<>();
    List<Named<Run>> runs = new ArrayList<>();
    for (Path file : paths) {
      String name = files.asTyped(file);
      AbFile.find(file, name, store)
          .ifPresentOrElse(
              result -> paired.add(new Named<>(name, result)),
              () -> files.read(file).forEach(run -> runs.add(new Named<>(name, run))));
    }
    return new ReviewInputs(
        Shards.joined(
            paired,
            file -> file.content.comparisons().head().run(),
            (parts, head) ->
                new Named<>(
                    parts.get(0).name,
                    AbShards.whole(Lists.transform(parts, Named::content), head))),
        Shards.joined(
            runs, Named::content, (parts, whole) -> new Named<>(parts.get(0).name, whole)));
  }

  /** What was measured of the new side. */
  List<Named<Run>> heads() {
    return Stream.concat(
            paired.stream()
                .map(file -> new Named<>(file.name, file.content.comparisons().head().run())),
            runs.stream())
        .toList();
  }

  /**
   * The pull request, with the files' commit if it has none. A file of another commit is an error.
   */
  PullRequest checkedAgainst(PullRequest given) {
    PullRequest tested = given;
    for (Named<Run> file : heads()) {
      Revision revision = file.content.revision();
      if (PullRequest.isCommit(revision.id())) {
        tested = tested.or(new PullRequest(0, revision.id(), "", ""));
        if (!tested.isAt(revision.id()) && !tested.isAt(revision.suite())) {
          throw new BenchlineException(
              file.name
                  + ": measured at "
                  + revision.shortId()
                  + ", but the commit under test is "
                  + Revision.label(tested.commit()).shortId()
                  + "; measure again, or give results of the base with --base");
        }
      }
    }
    return tested;
  }

  /** Refuses two results for one series, unless they are repeats that can be pooled. */
  void requireNoRivals() {
    Map<Series, String> judgedIn = new HashMap<>();
    for (Named<AbResult> file : paired) {
      for (Comparison row : file.content.comparisons().rows()) {
        String earlier = row.series().isTime() ? judgedIn.put(row.series(), file.name) : null;
        if (earlier != null) {
          throw rivals(row.series(), earlier, file.name, "");
        }
      }
    }
    Map<Series, Named<Run>> measuredIn = new HashMap<>();
    for (Named<Run> file : runs) {
      for (Measurement measurement : file.content.measurements()) {
        Named<Run> earlier = measuredIn.put(measurement.series(), file);
        if (earlier != null
            && !earlier.content.machine().name().equals(file.content.machine().name())) {
          throw rivals(measurement.series(), earlier.name, file.name, ", from different machines");
        }
      }
    }
  }

  private static BenchlineException rivals(Series series, String one, String other, String detail) {
    return new BenchlineException(
        one
            + " and "
            + other
            + " both have \""
            + series.label()
            + '"'
            + detail
            + "; leave one out, or give each a comment with its own --key");
  }
}
