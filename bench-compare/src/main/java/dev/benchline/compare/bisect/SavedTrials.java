package dev.benchline.compare.bisect;

import dev.benchline.compare.ab.AbFile;
import dev.benchline.compare.ab.AbResult;
import dev.benchline.core.Hashes;
import dev.benchline.core.Internal;
import dev.benchline.core.result.Revision;
import dev.benchline.core.result.Series;
import dev.benchline.core.store.AtomicFiles;
import dev.benchline.core.store.Store;
import dev.benchline.core.store.Workspace;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Keeps a search's trials in the store until it ends, so that it resumes after an interruption. */
@Internal
public final class SavedTrials implements Bisector.Judge {
  private final Store store;
  private final Path folder;
  private final Bisector.Judge judge;
  private final Consumer<String> notes;

  /** In each page's name, since a confirmation may be of the same commits as an earlier trial. */
  private int trials;

  /** {@code search} is all that makes this search differ from another. */
  public SavedTrials(
      Store store, List<String> search, Bisector.Judge judge, Consumer<String> notes) {
    this.store = store;
    this.folder = store.folder().resolve("bisections").resolve(Hashes.id(search));
    this.judge = judge;
    this.notes = notes;
  }

  @Override
  public AbResult compare(String base, String commit, @Nullable Series only) {
    trials++;
    Path page = folder.resolve(trials + "-" + base + "-" + commit + ".json");
    Optional<AbResult> earlier = AbFile.find(page.toString(), store);
    notes.accept(
        Revision.label(commit).shortId()
            + " against "
            + Revision.label(base).shortId()
            + (earlier.isPresent() ? ": as measured before the interruption" : ""));
    return earlier.orElseGet(
        () -> {
          AbResult result = judge.compare(base, commit, only);
          AtomicFiles.write(page, out -> AbFile.write(result, out));
          return result;
        });
  }

  public void discard() {
    Workspace.delete(folder);
  }
}
