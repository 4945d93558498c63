package dev.benchline.core.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.benchline.core.Fixtures;
import dev.benchline.core.result.Attachment;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class StoreTest {
  @TempDir Path folder;

  @Test
  void aDeadJobsJournalIsSealedWithoutItsCutLine() throws IOException {
    Store store = new Store(folder);
    try (Workspace workspace = Workspace.create(store)) {
      Journal journal = new Journal(workspace);
      journal.append(Fixtures.runOf("run", Fixtures.timing("a", 1)));
      journal.append(Fixtures.runOf("run", Fixtures.timing("b", 2)));
      Files.writeString(
          workspace.journalFile(), "{\"benchlineRun\":1,\"id", StandardOpenOption.APPEND);

      assertThat(Workspace.recoverAbandoned(store)).as("while it lives").isEmpty();
    }

    assertThat(Workspace.recoverAbandoned(store))
        .singleElement()
        .asString()
        .contains("interrupted");
    assertThat(store.load("run").interrupted()).isTrue();
    assertThat(store.load("run").measurements())
        .containsExactly(Fixtures.timing("a", 1), Fixtures.timing("b", 2));
    assertThat(folder.resolve("work")).isEmptyDirectory();
  }

  @Test
  void attachmentsAreKeptByHashBesideTheRun() {
    Store store = new Store(folder);
    Attachment profile = Attachment.of("events");
    store.save(Fixtures.runOf("run").toBuilder().attach(profile).build());

    assertThat(store.load("run").attachments()).isEmpty();
    assertThat(store.attachment(profile.hash())).contains(profile);
    assertThat(store.attachment("../store.json")).isEmpty();
  }

  @Test
  void aStoreFromANewerBenchlineIsLeftAlone() throws IOException {
    Fixtures.write(folder.resolve("store.json"), "{\"version\": 99}");

    assertThatThrownBy(() -> new Store(folder).save(Fixtures.runOf("run")))
        .hasMessageContaining("newer Benchline");
    assertThat(folder.toFile().list()).containsExactly("store.json");
  }
}
