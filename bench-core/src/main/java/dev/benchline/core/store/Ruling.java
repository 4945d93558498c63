package dev.benchline.core.store;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.benchline.core.Json;
import dev.benchline.core.JsonFields;
import dev.benchline.core.MayBeAbsent;
import java.time.Instant;
import java.util.List;

/**
 * Something that a person decided about history. Like a run, it is a file that never changes; a
 * later ruling on the same subject overrides it.
 *
 * @param kind one of the constants here, or a kind that a later release added
 * @param subjects run ids; for a step, the ids of its series
 * @param revision the step's; otherwise empty
 */
public record Ruling(
    String kind, Instant made, List<String> subjects, String revision, String note) {
  /** Runs are left out of history. */
  public static final String FORGET = "forget";

  /** Forgotten runs count again. */
  public static final String RECALL = "recall";

  /** A step is known, and is no longer raised. */
  public static final String ACCEPT = "accept";

  /** An accepted step is raised again. */
  public static final String REOPEN = "reopen";

  static final String FORMAT_KEY = "benchlineDecision";
  private static final int VERSION = 1;

  private record Layout(
      int benchlineDecision,
      String kind,
      String made,
      @MayBeAbsent String revision,
      @MayBeAbsent String note,
      List<String> subjects) {}

  public Ruling {
    subjects = List.copyOf(subjects);
  }

  ObjectNode toJson() {
    return Json.of(new Layout(VERSION, kind, made.toString(), revision, note, subjects));
  }

  @CanIgnoreReturnValue
  static Ruling read(JsonFields json) {
    json.requireVersion(FORMAT_KEY, VERSION);

    Layout file = json.as(Layout.class);
    return new Ruling(file.kind, json.instant("made"), file.subjects, file.revision, file.note);
  }
}
