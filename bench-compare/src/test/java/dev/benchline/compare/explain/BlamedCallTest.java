package dev.benchline.compare.explain;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import com.google.common.reflect.Reflection;
import dev.benchline.core.pair.Delta;
import dev.benchline.core.pair.Probe;
import dev.benchline.core.stack.Frame;
import dev.benchline.core.stack.Stacks;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class BlamedCallTest {
  /** Stacks such as "main:3 f:7=50", with their nanoseconds. */
  private static TimeBreakdown.Side side(String stacks) {
    Map<List<Frame>, Double> nanos = new HashMap<>();
    Splitter.on(", ")
        .withKeyValueSeparator('=')
        .split(stacks)
        .forEach(
            (stack, weight) ->
                nanos.put(
                    Splitter.on(' ').withKeyValueSeparator(':').split(stack).entrySet().stream()
                        .map(
                            frame ->
                                new Frame(
                                    frame.getKey(),
                                    frame.getKey(),
                                    "p.c",
                                    Integer.parseInt(frame.getValue()),
                                    false,
                                    true))
                        .toList(),
                    Double.valueOf(weight)));
    Probe noSources = Reflection.newProxy(Probe.class, (proxy, method, arguments) -> List.of());
    return new TimeBreakdown.Side(noSources, new Stacks(nanos), 1e6);
  }

  private static String lead(String base, String head, Delta... edits) {
    TimeBreakdown time = new TimeBreakdown(side(base), side(head), false);
    List<HotSpot> spots = HotSpots.of(time);
    return new HotSpotFindings(
            time,
            spots,
            BlamedCall.of(time, spots),
            () -> new ChangedCode(List.of(edits), time),
            false)
        .all()
        .get(0)
        .evidence()
        .text();
  }

  private static Delta edit(int line, String function, String before, String after) {
    return new Delta(
        Delta.Kind.EDIT,
        "p.c",
        line,
        before.lines().toList(),
        after.lines().toList(),
        "int " + function + "(void) {\n");
  }

  @Test
  void aNewCallLeadsAndNotItsLeaves() {
    assertThat(
            lead(
                "main:20 a:1=10",
                "main:20 a:1=10, main:21 audit:9 a:1=30, main:21 audit:9 b:2=30, main:21 audit:9 c:3=30",
                edit(21, "main", "", "  audit();")))
        .isEqualTo(
            "100% of the extra time is in audit and what it calls; that is a new call, in main at p.c:21.");
  }

  @Test
  void aCallThatTheBaseAlsoMadeIsNotNewThoughItsProfileMissedIt() {
    assertThat(
            lead(
                "main:20=10",
                "main:20=10, main:21 audit:9=90",
                edit(21, "main", "  audit(1);", "  audit(99);")))
        .isEqualTo(
            "100% of the extra time is in audit, at p.c:9; the diff changes its caller main at p.c:21.");
  }

  @Test
  void aFunctionThatWasOnlyRenamedIsNotBlamed() {
    String rest = "main:22 sort:12 x:4=N, main:22 sort:12 y:5=N, main:22 sort:12 z:6=N";

    assertThat(
            lead(
                "main:21 run:15 old:9=500, " + rest.replace("N", "1"),
                "main:21 run:15 renamed:9=500, " + rest.replace("N", "31"),
                edit(40, "other", "", "  n++;")))
        .isEqualTo(
            "100% of the extra time is in sort and what it calls, from main at p.c:22; no hunk lies in it or in its callers.");
  }
}
