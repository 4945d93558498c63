package dev.benchline.compare.ab;

import dev.benchline.core.Internal;
import dev.benchline.core.store.Journal;
import dev.benchline.core.store.Store;
import dev.benchline.core.store.Workspace;
import java.util.function.Consumer;

/**
 * Keeps the verdicts of a comparison in progress, so that a job that dies leaves them in the store.
 */
@Internal
public final class AbJournal implements Consumer<AbResult>, AutoCloseable {
  private final Store store;
  private final Workspace workspace;
  private final Journal journal;

  public AbJournal(Store store, Consumer<String> warnings) {
    this.store = store;
    store.recover();
    store.takeWarnings().forEach(warnings);
    this.workspace = Workspace.create(store);
    this.journal = new Journal(workspace, warnings);
  }

  @Override
  public void accept(AbResult step) {
    journal.append(AbFile.json(step));
  }

  /** Stores the whole result in place of its steps. */
  public void keep(AbResult result) {
    AbFile.keep(result, store);
    journal.discard();
  }

  @Override
  public void close() {
    workspace.close();
  }
}
