package dev.benchline.compare.profile;

import com.google.common.collect.ImmutableMap;
import dev.benchline.core.profile.Times;
import dev.benchline.core.profile.View;
import java.util.Map;

/** One view of one profile: compute before communication, and each by its total time. */
public record ProfileSummary(View view, Slice slice, Map<RowKey, Times> rows) {
  public ProfileSummary {
    rows = ImmutableMap.copyOf(rows);
  }

  /** A sentence or two on where the time goes. */
  public String lead() {
    return Headlines.of(this);
  }

  public long totalNanos(boolean communication) {
    return rows.entrySet().stream()
        .filter(row -> row.getKey().communication() == communication)
        .mapToLong(row -> row.getValue().total())
        .sum();
  }
}
