package dev.benchline.core.tool.mlir;

import com.fasterxml.jackson.databind.JsonNode;
import dev.benchline.core.file.TextLines;
import dev.benchline.core.pass.PassLog;
import dev.benchline.core.pass.PassTime;
import dev.benchline.core.pass.TimingCells;
import dev.benchline.core.plugin.Format;
import dev.benchline.core.plugin.InputFile;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalDouble;
import java.util.OptionalLong;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** The report of {@code --mlir-timing}, as a tree, a list or JSON. */
public final class MlirTimes implements Format<PassLog> {
  private static final Pattern CONTAINER =
      Pattern.compile(
          "'.*' Pipeline|Pipeline Collection.*|.*OpPipelineAdaptorPass|root|Rest|Total");

  /** IREE's passes that only run a pipeline, whose passes are printed elsewhere in the tree. */
  private static final Pattern DRIVER =
      Pattern.compile(
          "(Translate|Serialize|Link)AllExecutablesPass|(Translate|Configure)TargetExecutableVariantsPass|(Translate|Configure)ExecutablesPass|FixedPointIteratorPass|\\w+LowerExecutableTargetPass|AttrBasedPipelinePass");

  private static final String ANALYSIS = "(A) ";

  /** A line of the report. Its times hold those of the deeper lines that follow it. */
  private record Timer(String name, int depth, double wall, OptionalDouble user) {
    boolean isWork() {
      return !CONTAINER.matcher(name).matches() && !DRIVER.matcher(name).matches();
    }
  }

  @Override
  public boolean recognises(InputFile file) {
    return isJson(file)
        || TextLines.any(file, line -> line.contains("... Execution time report ..."));
  }

  private static boolean isJson(InputFile file) {
    return file.hasJsonKey(2, "wall");
  }

  @Override
  public PassLog read(InputFile file) {
    List<Timer> timers = new ArrayList<>();
    if (isJson(file)) {
      addJson(file.tree(), 0, timers);
    } else {
      TextLines.forEach(file, line -> addRow(TimingCells.Row.of(line), timers));
    }
    List<PassTime> rows =
        IntStream.range(0, timers.size())
            .filter(i -> timers.get(i).isWork())
            .mapToObj(i -> row(timers, i))
            .toList();
    double sum = rows.stream().mapToDouble(PassTime::selfNanos).sum();
    double whole =
        timers.stream().filter(timer -> timer.name.equals("Total")).mapToDouble(Timer::wall).sum();
    List<String> warnings = new ArrayList<>();
    if (timers.isEmpty() || !timers.get(timers.size() - 1).name.equals("Total")) {
      warnings.add(file.path() + " is cut short, before its Total");
      whole = sum;
    } else if (timers.stream().anyMatch(timer -> timer.name.equals("root"))) {
      warnings.add(
          "MLIR's list has no nesting, so a pass's self time holds the passes that it ran; use --mlir-timing-display=tree");
    } else if (timers.get(0).user.isPresent()) {
      warnings.add(
          "passes ran on several threads, so their wall times overlap; add --mlir-disable-threading");
    } else if (sum > whole * 1.05) {
      warnings.add(
          "the passes add up to more than the compile: MLIR prints the pipelines that a pass runs by itself beside it, and counts them in both places");
    }
    return new PassLog("MLIR", rows, whole, warnings);
  }

  private static void addRow(TimingCells.Row row, List<Timer> timers) {
    if (!row.nanos().isEmpty() && !row.rest().isBlank()) {
      int indent = row.rest().length() - row.rest().stripLeading().length();
      timers.add(
          new Timer(
              row.rest().strip(),
              indent / 2 - 1,
              row.wall(),
              row.nanos().size() > 1
                  ? OptionalDouble.of(row.nanos().get(0))
                  : OptionalDouble.empty()));
    }
  }

  private static void addJson(JsonNode list, int depth, List<Timer> timers) {
    for (JsonNode timer : list) {
      if (timer.has("name")) {
        OptionalDouble user =
            timer.has("user")
                ? OptionalDouble.of(nanos(timer.get("user")))
                : OptionalDouble.empty();
        timers.add(new Timer(timer.get("name").asText(), depth, nanos(timer.path("wall")), user));
        addJson(timer.path("passes"), depth + 1, timers);
      }
    }
  }

  private static double nanos(JsonNode time) {
    return Math.rint(time.path("duration").asDouble() * 1e9);
  }

  private static PassTime row(List<Timer> timers, int index) {
    Timer timer = timers.get(index);
    List<Timer> children = children(timers, index);
    double self = Math.max(0, timer.wall - children.stream().mapToDouble(Timer::wall).sum());
    OptionalDouble cpu =
        timer.user.stream()
            .map(
                user ->
                    Math.max(
                        0,
                        user - children.stream().mapToDouble(child -> child.user.orElse(0)).sum()))
            .findAny();
    if (timer.name.startsWith(ANALYSIS)) {
      return new PassTime(
          timer.name.substring(ANALYSIS.length()),
          PassTime.Kind.ANALYSIS,
          OptionalLong.empty(),
          self,
          timer.wall,
          cpu);
    }
    boolean transfer = timer.name.equals("Parser") || timer.name.equals("Output");
    return new PassTime(
        timer.name,
        transfer ? PassTime.Kind.TRANSFER : PassTime.Kind.PASS,
        OptionalLong.empty(),
        self,
        timer.wall,
        cpu);
  }

  /** The pipeline that the inliner runs is printed as its next sibling. */
  private static List<Timer> children(List<Timer> timers, int index) {
    Timer parent = timers.get(index);
    List<Timer> children = new ArrayList<>();
    int next = index + 1;
    for (; next < timers.size() && timers.get(next).depth > parent.depth; next++) {
      if (timers.get(next).depth == parent.depth + 1) {
        children.add(timers.get(next));
      }
    }
    if (parent.name.startsWith("Inliner")
        && next < timers.size()
        && timers.get(next).name.endsWith("' Pipeline")
        && timers.get(next).wall <= parent.wall) {
      children.add(timers.get(next));
    }
    return children;
  }
}
