package dev.benchline.core.sync;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.benchline.core.BenchlineException;
import dev.benchline.core.Fixtures;
import dev.benchline.core.git.Git;
import dev.benchline.core.git.Repository;
import dev.benchline.core.result.Attachment;
import dev.benchline.core.result.Measurement;
import dev.benchline.core.result.Revision;
import dev.benchline.core.result.Run;
import dev.benchline.core.result.Toolchain;
import dev.benchline.core.store.Records;
import dev.benchline.core.store.Ruling;
import dev.benchline.core.store.Store;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SyncTest {
  @TempDir Path folder;
  private Path bare;

  @BeforeEach
  void makeRemote() throws IOException {
    bare = folder.resolve("remote.git");
    Fixtures.run(folder, "git", "init", "--quiet", "--bare", "--initial-branch=main", "remote.git");
  }

  private Store storeWith(String name, String... runIds) {
    Store store = new Store(folder.resolve(name));
    for (String id : runIds) {
      store.save(Fixtures.runOf(id, Fixtures.timing("a", 1)));
    }
    return store;
  }

  private Sync sync(Store store, String kind) {
    return kind.equals("folder")
        ? Sync.withFolder(store, folder.resolve("shared"))
        : Sync.withBranch(store, bare.toString(), Sync.DEFAULT_BRANCH, null);
  }

  @ParameterizedTest
  @ValueSource(strings = {"folder", "branch"})
  void recordsTravelByteForByteAndCachesStayBehind(String kind) throws IOException {
    Store first = storeWith("first");
    first.save(profiled("one", "events"));
    first.decide(Ruling.ACCEPT, List.of("series"), "one", "");
    List<String> others = List.of("cache/x", "history.duckdb", "runs/.partial-1");
    for (String name : others) {
      Fixtures.write(first.folder().resolve(name), name);
    }
    Store second = storeWith("second");

    assertThat(sync(second, kind).pull().records()).isZero();
    assertThat(sync(first, kind).push().records()).isEqualTo(3);
    assertThat(sync(first, kind).push().records()).isZero();
    assertThat(sync(second, kind).pull().records()).isEqualTo(3);

    for (String name : Records.in(first.folder())) {
      assertThat(second.folder().resolve(name))
          .hasSameBinaryContentAs(first.folder().resolve(name));
    }
    assertThat(others).noneMatch(name -> Files.exists(second.folder().resolve(name)));
  }

  private static Run profiled(String id, String events) {
    Attachment profile = Attachment.of(events);
    return Fixtures.runOf(
            id, Fixtures.timing("a", 1).withDetail(Measurement.PROFILE, profile.hash()))
        .toBuilder()
        .attach(profile)
        .build();
  }

  @ParameterizedTest
  @ValueSource(strings = {"folder", "branch"})
  void aDamagedRecordIsNeverPushedAndAGoodCopyReplacesIt(String kind) throws IOException {
    Store store = storeWith("first", "one");
    sync(store, kind).push();
    Fixtures.write(store.folder().resolve("decisions/empty.json"), "");
    Fixtures.write(store.folder().resolve("runs/one.json"), "{\"benchlineRun\":1,");
    List<String> warnings = new ArrayList<>();

    assertThat(sync(store, kind).warnings(warnings::add).push().records()).isZero();
    assertThat(warnings).singleElement().asString().contains("decisions/empty.json");
    assertThat(sync(store, kind).pull().records()).isOne();
    assertThat(store.load("one").measurements()).hasSize(1);
  }

  @Test
  void aRecordThatIsDamagedOnTheRemoteIsNotPulledAndIsReplacedThere() throws IOException {
    Store first = storeWith("first", "one");
    sync(first, "folder").push();
    Fixtures.write(folder.resolve("shared/runs/one.json"), "");
    Store second = storeWith("second");

    assertThat(sync(second, "folder").pull().records()).isZero();
    assertThat(sync(first, "folder").push().records()).isOne();
    assertThat(sync(second, "folder").pull().records()).isOne();
  }

  @Test
  void uncommittedWorkAndItsProfileStayLocalUnlessAskedFor() {
    Store store = storeWith("first", "clean");
    store.save(
        profiled("dirty", "private").toBuilder().revision(Revision.label("r").asDirty()).build());

    sync(store, "folder").push();
    assertThat(Records.in(folder.resolve("shared"))).containsExactly("runs/clean.json");
    assertThat(sync(store, "folder").includeUncommitted(true).push().records()).isEqualTo(2);
  }

  @Test
  void aSecretThatAnEarlierReleaseStoredIsMaskedOnItsWayOut() {
    Store store = storeWith("first");
    Toolchain used =
        new Toolchain(
            "c", "", "", "", List.of(), List.of(), Map.of("API_TOKEN", "hunter2-hunter2"), "");
    store.save(
        Fixtures.runOf("old", Fixtures.failure("a", "refused hunter2-hunter2")).toBuilder()
            .toolchains(List.of(used))
            .build());

    sync(store, "folder").push();

    assertThat(folder.resolve("shared/runs/old.json"))
        .content()
        .contains("refused ***")
        .doesNotContain("hunter2");
  }

  @ParameterizedTest
  @ValueSource(strings = {"folder", "branch"})
  void jobsThatPushAtOnceLoseNothing(String kind) throws Exception {
    List<String> ids = IntStream.range(0, 8).mapToObj(job -> "job-" + job).toList();
    List<Callable<Sync.Transfer>> jobs = new ArrayList<>();
    ids.forEach(id -> jobs.add(sync(storeWith(id, id), kind)::push));
    ExecutorService pool = Executors.newFixedThreadPool(ids.size());
    for (Future<Sync.Transfer> pushed : pool.invokeAll(jobs)) {
      assertThat(pushed.get().records()).isOne();
    }
    pool.shutdown();

    Store fresh = storeWith("fresh");
    sync(fresh, kind).pull();

    assertThat(fresh.runIds()).isEqualTo(ids);
  }

  @Test
  void checkoutsRemoteIsUsedByNameAndItsFilesAndBranchesAreUntouched() throws IOException {
    Path work = folder.resolve("work");
    Fixtures.write(work.resolve("a.c"), "int a;");
    Fixtures.commit(work);
    Fixtures.run(work, "git", "remote", "add", "origin", bare.toString());
    Fixtures.run(work, "git", "push", "--quiet", "origin", "main");
    Fixtures.write(work.resolve("staged.c"), "int b;");
    Fixtures.run(work, "git", "add", "staged.c");
    Repository checkout = Repository.containing(work).orElseThrow();

    Sync.withBranch(storeWith("first", "one"), "origin", "data", checkout).push();
    Sync.withBranch(storeWith("second", "two"), "origin", "data", checkout).push();

    assertThat(Fixtures.run(bare, "git", "ls-tree", "-r", "--name-only", "data").lines())
        .containsExactly("runs/one.json", "runs/two.json", "store.json");
    assertThat(Fixtures.run(work, "git", "status", "--porcelain")).isEqualTo("A  staged.c");
    assertThat(Fixtures.run(work, "git", "branch")).isEqualTo("* main");
    assertThatThrownBy(Sync.withBranch(storeWith("first"), "origin", "main", checkout)::push)
        .hasMessageContaining("the branch main of origin holds something other than");
    assertThatThrownBy(Sync.withBranch(storeWith("first"), "orign", "data", checkout)::push)
        .hasMessageStartingWith("orign: no such git remote");
  }

  @Test
  void refusedPushGivesTheRemotesReason() throws IOException {
    Fixtures.write(bare.resolve("hooks/pre-receive"), "#!/bin/sh\necho read-only >&2\nexit 1\n");

    assertThatThrownBy(sync(storeWith("first", "one"), "branch")::push)
        .isInstanceOf(BenchlineException.class)
        .hasMessageContaining("read-only");
  }

  @Test
  void remoteFromANewerBenchlineIsRefusedUntouched() throws IOException {
    Fixtures.write(folder.resolve("shared/store.json"), "{\"version\": 999}");

    assertThatThrownBy(sync(storeWith("first", "one"), "folder")::push)
        .hasMessageContaining("newer Benchline");
    assertThat(folder.resolve("shared/runs")).doesNotExist();
  }

  @Test
  void passwordInAUrlIsNeverShown() {
    assertThat(Git.withoutCredentials("cannot reach 'https://ci:s3cr@t@git.invalid/a.git'"))
        .isEqualTo("cannot reach 'https://git.invalid/a.git'");
  }
}
