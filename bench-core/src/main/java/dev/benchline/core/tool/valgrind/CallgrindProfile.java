package dev.benchline.core.tool.valgrind;

import com.google.common.base.Splitter;
import dev.benchline.core.plugin.InputFile;
import dev.benchline.core.profile.Profile;
import dev.benchline.core.profile.ProfileFormat;
import dev.benchline.core.stack.StackTotals;
import java.util.List;
import java.util.regex.Pattern;

/** A file of Callgrind as a profile of its first event. */
public final class CallgrindProfile implements ProfileFormat {
  @Override
  public boolean recognises(InputFile file) {
    String start = file.beginning(1 << 14);
    return start.startsWith("# callgrind format")
        || (Pattern.compile("(?m)^events: ").matcher(start).find()
            && Pattern.compile("(?m)^fn=").matcher(start).find());
  }

  @Override
  public Profile read(InputFile file) {
    StackTotals totals = new StackTotals();
    List<String> events =
        CallgrindFile.read(
            file,
            new CallgrindFile.Visitor() {
              @Override
              public void cost(CallgrindFile.Site site, long[] counts) {
                totals.add(function(site.function()), 0, counts[0], counts[0]);
              }

              @Override
              public void call(CallgrindFile.Site site, String callee, long calls, long[] counts) {
                totals.add(function(callee), calls, 0, 0);
                // A recursive call's cost is already in the function's self cost.
                totals.add(
                    function(site.function()),
                    0,
                    0,
                    function(callee).equals(function(site.function()))
                            || site.function().matches(".*'\\d+")
                        ? 0
                        : counts[0]);
              }
            });
    return totals
        .profile(file)
        .warn(
            StackTotals.notTimes(
                events.get(0).equals("Ir") ? "instructions" : events.get(0), "1 ns"))
        .build();
  }

  /** After an apostrophe come its callers, or its depth of recursion. */
  private static String function(String context) {
    return Splitter.on('\'').split(context).iterator().next();
  }
}
