package dev.benchline.core.tool.xla;

import dev.benchline.core.file.TextLines;
import dev.benchline.core.pass.PassLog;
import dev.benchline.core.pass.PassTime;
import dev.benchline.core.plugin.Format;
import dev.benchline.core.plugin.InputFile;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** XLA's log under {@code TF_CPP_VMODULE=hlo_pass_pipeline=1}. */
public final class XlaTimes implements Format<PassLog> {
  private static final Pattern START =
      Pattern.compile(
          "^(?:\\S+ +\\S+ +(\\d+) )?.*\\] (?:  HLO pass (.*\\S)|Running HLO pass pipeline )");
  private static final Pattern END =
      Pattern.compile(
          "^(?:\\S+ +\\S+ +(\\d+) )?(?>.*?\\] HLO pass: )(?>(.*?) time: )[^(]*+\\((\\d{1,15}) us\\)");

  /** A pass that has begun. If others run inside it, it is a pipeline and gets no row. */
  private static final class Open {
    final String name;
    boolean isPipeline;

    Open(String name) {
      this.name = name;
    }
  }

  @Override
  public boolean recognises(InputFile file) {
    return TextLines.any(
        file, line -> line.contains("] HLO pass: ") || line.contains("]   HLO pass "));
  }

  @Override
  public PassLog read(InputFile file) {
    List<PassTime> rows = new ArrayList<>();
    Map<String, Deque<Open>> byThread = new HashMap<>();
    TextLines.forEach(
        file,
        line -> {
          if (!line.contains("HLO pass")) {
            return;
          }
          Matcher start = START.matcher(line);
          Matcher end = END.matcher(line);
          if (start.find()) {
            Deque<Open> open =
                byThread.computeIfAbsent(
                    String.valueOf(start.group(1)), unused -> new ArrayDeque<>());
            if (!open.isEmpty()) {
              open.element().isPipeline = true;
            }
            if (start.group(2) != null) {
              open.push(new Open(start.group(2)));
            }
          } else if (end.find()) {
            Deque<Open> open =
                byThread.getOrDefault(String.valueOf(end.group(1)), new ArrayDeque<>());
            boolean begun = !open.isEmpty() && open.element().name.equals(end.group(2));
            if (!begun || !open.pop().isPipeline) {
              double nanos = Long.parseLong(end.group(3)) * 1e3;
              rows.add(PassTime.of(end.group(2), PassTime.Kind.PASS, 1, nanos, nanos));
            }
          }
        });
    List<String> warnings =
        byThread.values().stream()
            .filter(open -> !open.isEmpty())
            .map(open -> file.path() + " is cut short, in the pass " + open.element().name)
            .toList();
    return new PassLog("XLA", rows, rows.stream().mapToDouble(PassTime::selfNanos).sum(), warnings);
  }
}
