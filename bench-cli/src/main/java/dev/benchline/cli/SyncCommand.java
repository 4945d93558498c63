package dev.benchline.cli;

import static java.util.Objects.requireNonNullElse;

import dev.benchline.app.Archive;
import dev.benchline.core.BenchlineException;
import dev.benchline.core.Words;
import dev.benchline.core.sync.Sync;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@CommandLine.Command(
    name = "sync",
    header = "Pull and push the store's records, for CI machines that keep nothing.",
    footer = {"", "Example:", "  benchline sync origin --pull"})
final class SyncCommand implements Action {
  @Parameters(
      arity = "0..1",
      paramLabel = "REMOTE",
      description = "A git remote's name or URL. Default: origin.")
  @Nullable String remote;

  @Option(
      names = "--data-branch",
      paramLabel = "NAME",
      description = "The branch that holds the records. Default: " + Sync.DEFAULT_BRANCH + ".")
  @Nullable String branch;

  @Option(names = "--folder", paramLabel = "DIR", description = "Use this folder instead of git.")
  @Nullable Path folder;

  @Option(names = "--pull", description = "Only pull.")
  boolean pull;

  @Option(names = "--push", description = "Only push.")
  boolean push;

  @Mixin UncommittedFlag uncommitted;
  @Mixin StoreFlags storeFlags;

  @Override
  public int execute(Context context) {
    Sync sync = sync(context.benchline().history()).includeUncommitted(uncommitted.included);
    if (pull || !push) {
      say(context, "Pulled %s from %s.", sync.pull());
    }
    if (push || !pull) {
      say(context, "Pushed %s to %s.", sync.push());
    }
    return ExitCode.DONE;
  }

  private Sync sync(Archive history) {
    if (folder == null) {
      return history.syncWith(
          requireNonNullElse(remote, "origin"), requireNonNullElse(branch, Sync.DEFAULT_BRANCH));
    } else if (remote != null || branch != null) {
      throw new BenchlineException("--folder takes the place of a remote and its --data-branch");
    }
    return history.syncWith(folder);
  }

  private static void say(Context context, String sentence, Sync.Transfer transfer) {
    context
        .outputs()
        .say(sentence.formatted(Words.count(transfer.records(), "record"), transfer.remote()));
  }
}
