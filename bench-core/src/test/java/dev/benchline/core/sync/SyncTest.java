package dev.benchline.core.sync;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.Iterables;
import dev.benchline.core.BenchlineException;
import dev.benchline.core.Fixtures;
import dev.benchline.core.git.Repository;
import dev.benchline.core.store.Store;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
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
    Store first = storeWith("first", "one");
    List<String> records = List.of("attachments/a.gz", "comparisons/b.json", "decisions/c.json");
    List<String> others = List.of("cache/x", "history.duckdb", "runs/.partial-1");
    for (String name : Iterables.concat(records, others)) {
      Fixtures.write(first.folder().resolve(name), name + "\r\n\0\n");
    }
    Store second = storeWith("second");

    assertThat(sync(second, kind).pull().records()).isZero();
    assertThat(sync(first, kind).push().records()).isEqualTo(4);
    assertThat(sync(first, kind).push().records()).isZero();
    assertThat(sync(second, kind).pull().records()).isEqualTo(4);

    assertThat(second.load("one")).isEqualTo(first.load("one"));
    for (String name : records) {
      assertThat(second.folder().resolve(name))
          .hasSameBinaryContentAs(first.folder().resolve(name));
    }
    assertThat(others).noneMatch(name -> Files.exists(second.folder().resolve(name)));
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
    assertThat(Plumbing.withoutCredentials("cannot reach 'https://ci:s3cr@t@git.invalid/a.git'"))
        .isEqualTo("cannot reach 'https://git.invalid/a.git'");
  }
}
