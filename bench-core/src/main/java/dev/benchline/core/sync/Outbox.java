package dev.benchline.core.sync;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Sets;
import dev.benchline.core.Words;
import dev.benchline.core.plugin.InputFile;
import dev.benchline.core.privacy.Redaction;
import dev.benchline.core.result.Measurement;
import dev.benchline.core.store.AtomicFiles;
import dev.benchline.core.store.Records;
import dev.benchline.core.store.Store;
import dev.benchline.core.store.Workspace;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;

/** Chooses which of a store's records may leave it, and in what form. */
final class Outbox {
  private final Store store;
  private final Workspace scratch;
  private final Redaction redaction;
  private final boolean withUncommitted;
  private final Consumer<String> warnings;
  private final Map<String, Path> files = new TreeMap<>(Records.COPYING_ORDER);
  private final Set<String> wantedAttachments = new HashSet<>();
  private int heldBack;

  Outbox(
      Store store,
      Workspace scratch,
      Redaction redaction,
      boolean withUncommitted,
      Consumer<String> warnings) {
    this.store = store;
    this.scratch = scratch;
    this.redaction = redaction;
    this.withUncommitted = withUncommitted;
    this.warnings = warnings;
  }

  /**
   * The file to send for each record that may go, in the order of copying.
   *
   * @param missing what the remote lacks
   * @param damaged what it has, but damaged
   */
  Map<String, Path> pack(Set<String> missing, Set<String> damaged) {
    // An attachment goes only with a run that refers to it, so the runs come first.
    for (String name :
        Sets.union(missing, damaged).stream().sorted(Records.COPYING_ORDER.reversed()).toList()) {
      if (!Records.kindOf(name).equals(Records.ATTACHMENTS)) {
        whole(name).ifPresent(file -> add(name, file));
      } else if (wantedAttachments.contains(name) || damaged.contains(name)) {
        whole(name).ifPresent(file -> files.put(name, file));
      }
    }
    if (heldBack > 0) {
      warnings.accept(
          "left out "
              + Words.count(heldBack, "result")
              + " of uncommitted work; --include-uncommitted pushes such results too");
    }
    return files;
  }

  private Optional<Path> whole(String name) {
    Path file = store.folder().resolve(name);
    Optional<String> damage = Records.damage(name, file);
    damage.ifPresent(problem -> warnings.accept("damaged, and not pushed: " + problem));
    return damage.isPresent() ? Optional.empty() : Optional.of(file);
  }

  private void add(String name, Path file) {
    JsonNode json = new InputFile(file).tree();
    if (!withUncommitted
        && json.findValues("revision").stream()
            .anyMatch(revision -> revision.path("dirty").asBoolean())) {
      heldBack++;
      return;
    }
    json.findValuesAsText(Measurement.PROFILE)
        .forEach(hash -> wantedAttachments.add(Records.attachment(hash)));
    Path sent = redaction.apply(json) ? scratch.newPath("redacted") : file;
    if (!sent.equals(file)) {
      AtomicFiles.write(sent, out -> out.write((json + "\n").getBytes(UTF_8)));
    }
    files.put(name, sent);
  }
}
