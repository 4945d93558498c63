package dev.benchline.core.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.benchline.core.Fixtures;
import dev.benchline.core.result.Attachment;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class StoreTest {
  @TempDir Path folder;

  @Test
  void aDeadJobsJournalIsSealedWithoutItsCutLine() throws IOException {
    Store store = new Store(folder);
    try (Workspace workspace = Workspace.create(store)) {
      Journal journal = new Journal(workspace, warning -> {});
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

  @Test
  void aFolderWithOtherThingsIsRefusedAndLeftAsItWas() throws IOException {
    Path notes = Fixtures.write(folder.resolve("work/notes/a.txt"), "mine");
    Fixtures.write(folder.resolve("runs/first.json"), "{\"loss\": 1}");

    assertThatThrownBy(() -> new Store(folder).save(Fixtures.runOf("run")))
        .hasMessageContaining("is no store");
    assertThat(notes).exists();
    assertThat(folder.toFile().list()).containsExactlyInAnyOrder("work", "runs");
  }

  @Test
  void aStoreThatSharesItsFolderDeletesOnlyWhatItMade() throws IOException {
    Fixtures.write(folder.resolve("store.json"), "{\"version\": 1}");
    Path notes = Fixtures.write(folder.resolve("work/notes/a.txt"), "mine");
    Fixtures.write(folder.resolve("cache/pip/wheels/a.whl"), "mine");
    Store store = new Store(folder);

    store.recover();

    assertThat(notes).exists();
    assertThat(store.cacheEntries()).isEmpty();
  }

  @Test
  void historySurvivesGitCleanButNotPruning() throws IOException {
    Fixtures.commit(folder);
    Store store = new Store(folder.resolve(".benchline"));
    store.save(Fixtures.runOf("kept"));
    store.save(Fixtures.runOf("pruned"));
    store.decide(Ruling.FORGET, List.of("pruned"), "", "");
    store.delete("pruned");

    Fixtures.run(folder, "git", "clean", "-xdff");

    Store reopened = new Store(store.folder());
    assertThat(store.folder()).doesNotExist();
    assertThat(reopened.exists()).isTrue();
    assertThat(reopened.runIds()).containsExactly("kept");
    assertThat(reopened.forgotten()).containsExactly("pruned");
    assertThat(Fixtures.run(folder, "git", "status", "--porcelain")).isEmpty();
  }

  @Test
  void aStoreOfAnEarlierReleaseIsProtectedOnceItIsOpened() throws IOException {
    Path checkout = folder.resolve("checkout");
    new Store(folder.resolve("elsewhere")).save(Fixtures.runOf("old"));
    Fixtures.commit(Files.createDirectory(checkout));
    Path store = Files.move(folder.resolve("elsewhere"), checkout.resolve(".benchline"));

    assertThat(new Store(store).exists()).isTrue();
    Fixtures.run(checkout, "git", "clean", "-xdf");

    assertThat(new Store(store).exists()).isTrue();
    assertThat(new Store(store).runIds()).containsExactly("old");
  }

  @Test
  void damageIsNamedAndMended() throws IOException {
    Store store = new Store(folder);
    store.save(Fixtures.runOf("run"));
    store.decide(Ruling.FORGET, List.of("other"), "", "");
    for (String name : List.of("decisions/empty.json", "runs/run.json", "store.json")) {
      Fixtures.write(folder.resolve(name), "");
    }

    assertThat(store.forgotten()).containsExactly("other");
    assertThat(store.takeWarnings()).singleElement().asString().contains("empty.json");
    store.save(Fixtures.runOf("run"));
    assertThat(store.load("run")).isEqualTo(Fixtures.runOf("run"));
  }
}
