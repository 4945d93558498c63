package dev.benchline.core.tool.rust;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import dev.benchline.core.file.TextLines;
import dev.benchline.core.importer.ImportedRun;
import dev.benchline.core.importer.Namesakes;
import dev.benchline.core.importer.Scale;
import dev.benchline.core.plugin.Format;
import dev.benchline.core.plugin.InputFile;
import dev.benchline.core.result.Outcome;
import dev.benchline.core.result.Run;
import dev.benchline.core.result.Series;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Reads what {@code cargo bench} prints, in which the lines of libtest and of criterion can be
 * mixed.
 */
public final class CargoBenchText implements Format<List<Run>> {
  public static final String NAME = "libtest";
  private static final String NUMBER = "(\\d[\\d,]*+(?:\\.\\d++)?)";
  private static final String TIME = NUMBER + " ([pnuµm]?s)";
  private static final Pattern LIBTEST =
      Pattern.compile(
          "bench: ++" + NUMBER + " ns/iter \\(\\+/- " + NUMBER + "\\)(?: = " + NUMBER + " MB/s)?");
  private static final Pattern TEST = Pattern.compile("test (.+?) \\.\\.\\. ?");
  static final Pattern CRITERION =
      Pattern.compile("time: ++\\[" + TIME + " " + TIME + " " + TIME + "]");
  private static final Pattern STARTED =
      Pattern.compile("Benchmarking (.+?)(?:: (?:Warming up|Collecting|Analyzing).*)?");
  private static final Pattern OUTPUT = Pattern.compile("---- (.+) stdout ----");
  private static final Pattern COLOUR = Pattern.compile("\\e\\[[\\d;]*+[A-Za-z]|\\e\\(B");

  @Override
  public boolean recognises(InputFile file) {
    return LIBTEST.matcher(beginning(file)).find();
  }

  static String beginning(InputFile file) {
    return COLOUR.matcher(file.beginning(1 << 20)).replaceAll("");
  }

  @Override
  public List<Run> read(InputFile file) {
    return read(file, NAME);
  }

  static List<Run> read(InputFile file, String tool) {
    Reading reading = new Reading(new ImportedRun(file, tool));
    TextLines.forEach(
        file, line -> reading.take(COLOUR.matcher(line).replaceAll("").stripTrailing()));
    reading.endTarget();
    return reading.figures.asOneRun();
  }

  private static final class Reading {
    final ImportedRun figures;
    private final Multiset<String> names = HashMultiset.create();
    private String running = "";
    private String previous = "";
    private String panic = "";
    private String panicked = "";
    private boolean failed;

    /** libtest prints why they failed only after the last test. */
    private final Map<String, String> failedTests = new LinkedHashMap<>();

    Reading(ImportedRun figures) {
      this.figures = figures;
    }

    void take(String line) {
      Matcher test = TEST.matcher(line);
      Matcher started = STARTED.matcher(line);
      Matcher libtest = LIBTEST.matcher(line);
      Matcher criterion = CRITERION.matcher(line);
      Matcher output = OUTPUT.matcher(line);
      if (test.lookingAt()) {
        running = test.group(1).strip();
      } else if (started.matches()) {
        running = started.group(1);
      }
      if (libtest.find()) {
        addLibtest(libtest);
      } else if (criterion.find()) {
        String own = line.substring(0, criterion.start()).strip();
        // A long name has a line of its own. The figure is a slope or a mean, and never a median.
        figures.summary(
            next(own.isEmpty() ? previous : own),
            Scale.of(criterion.group(4)),
            Map.of("mean", number(criterion, 3)));
      } else if (line.endsWith("FAILED") && !running.isEmpty() && !line.startsWith("test result")) {
        failedTests.put(running, running.equals(panicked) ? panic : "");
        running = "";
      } else if (output.matches()) {
        panicked = output.group(1);
      } else if (line.endsWith("ok") || line.contains("... ignored")) {
        running = "";
      } else if (line.contains("panicked at")) {
        panic = line;
        panicked = running.isEmpty() ? panicked : running;
      } else if (previous.contains("panicked at")) {
        panic += "\n" + line;
        failedTests.replace(panicked, panic);
      } else if (line.startsWith("test result")) {
        endTarget();
      } else if (line.startsWith("error: could not compile")) {
        fail("(build)", Outcome.Cause.COMPILE, line);
      } else if (line.startsWith("error: bench failed")) {
        endTarget();
        if (!failed) {
          fail(running.isEmpty() ? "(target)" : running, Outcome.Cause.CRASH, panic + "\n" + line);
        }
        failed = false;
      }
      previous = line.strip();
    }

    void endTarget() {
      failedTests.forEach((name, message) -> fail(name, Outcome.Cause.ERROR, message));
      failedTests.clear();
    }

    private void addLibtest(Matcher result) {
      Series series = next(running);
      figures.summary(series, Scale.NANOSECONDS, Map.of("median", number(result, 1)));
      if (result.group(3) != null) {
        figures.summary(
            series.withMetric("throughput"), Scale.of("MB/s"), Map.of("median", number(result, 3)));
      }
    }

    private void fail(String name, Outcome.Cause cause, String message) {
      figures.fail(next(name), cause, message);
      failed = true;
      panic = "";
    }

    /** Two targets may each have a benchmark of one name. */
    private Series next(String name) {
      running = "";
      return ImportedRun.series(Namesakes.name(name, names.add(name, 1) + 1), "", Series.TIME);
    }

    private static double number(Matcher found, int group) {
      return Double.parseDouble(found.group(group).replace(",", ""));
    }
  }
}
