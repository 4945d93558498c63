package dev.benchline.cli;

import com.google.common.base.Ascii;
import com.google.common.io.MoreFiles;
import dev.benchline.compare.graph.FusionChanges;
import dev.benchline.core.BenchlineException;
import dev.benchline.core.graph.Graph;
import dev.benchline.core.graph.Group;
import dev.benchline.report.Report;
import dev.benchline.report.graph.FusionView;
import dev.benchline.report.graph.GraphView;
import dev.benchline.report.graph.Pictures;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@CommandLine.Command(
    name = "graph",
    header = "Show fusion groups, or the fusions that were lost.",
    footer = {
      "",
      "For one graph, --format also takes svg and dot.",
      "",
      "Example:",
      "  benchline graph base.hlo.txt new.hlo.txt --output fusions.html"
    })
final class GraphCommand implements Action {
  @Parameters(
      index = "0",
      paramLabel = "FILE",
      description = "A graph, a folder of dumps, or a capture.")
  Path base;

  @Parameters(
      index = "1",
      arity = "0..1",
      paramLabel = "NEW",
      description = "The same of the new side.")
  @Nullable Path head;

  @Mixin FromFlag from = new FromFlag();

  @Option(
      names = "--group",
      paramLabel = "NAME",
      description = "As svg or dot, draw only this group.")
  @Nullable String groupName;

  @Option(
      names = "--profile",
      paramLabel = "PROFILE",
      description =
          "Colour groups by their kernels' time in this profile or run. Give one for each graph.")
  List<String> profiles = new ArrayList<>();

  @Mixin ProjectFlags projectFlags;
  @Mixin ReportFlags reportFlags;

  @Override
  public int execute(Context context) {
    if (!profiles.isEmpty() && profiles.size() != (head == null ? 1 : 2)) {
      throw new BenchlineException("give --profile once for each graph, the base's first");
    }
    Optional<Pictures.Kind> kind = pictureKind();
    if (kind.isPresent()) {
      draw(context, kind.get());
    } else if (groupName != null) {
      throw new BenchlineException("--group is for a picture; add --format svg or --format dot");
    } else {
      reportFlags.printer(context).accept(report(context));
    }
    return ExitCode.DONE;
  }

  private Optional<Pictures.Kind> pictureKind() {
    String name =
        reportFlags.format != null
            ? reportFlags.format
            : reportFlags.output == null ? "" : MoreFiles.getFileExtension(reportFlags.output);
    return Stream.of(Pictures.Kind.values())
        .filter(kind -> Ascii.equalsIgnoreCase(kind.name(), name))
        .findAny();
  }

  private Report report(Context context) {
    Graph before = read(context, base);
    if (head == null) {
      return GraphView.of(base.toString(), pictures(context, before, 0));
    }
    Graph after = read(context, head);
    return FusionView.of(
        base.toString(),
        head.toString(),
        FusionChanges.of(before, after),
        pictures(context, before, 0),
        pictures(context, after, 1));
  }

  private Pictures pictures(Context context, Graph graph, int side) {
    return profiles.isEmpty()
        ? new Pictures(graph)
        : context.benchline().artifacts().pictures(graph, profiles.get(side));
  }

  private void draw(Context context, Pictures.Kind kind) {
    if (head != null) {
      throw new BenchlineException(
          "svg and dot show one graph; --format html draws each lost fusion before and after");
    }
    Graph graph = read(context, base);
    Pictures pictures = pictures(context, graph, 0);
    Optional<Group> group = Optional.ofNullable(groupName).map(name -> group(graph, name));
    context
        .target(reportFlags.output)
        .accept(
            out -> {
              if (group.isPresent()) {
                pictures.write(kind, group.get(), out);
              } else {
                pictures.write(kind, out);
              }
            });
    graph.warnings().forEach(context.outputs()::warn);
  }

  private Group group(Graph graph, String name) {
    return graph.groups().stream()
        .filter(group -> group.name().equals(name))
        .findAny()
        .orElseThrow(
            () ->
                new BenchlineException(
                    base
                        + ": no group is named "
                        + name
                        + "; \"benchline graph FILE\" lists them"));
  }

  private static Graph read(Context context, Path path) {
    return context.benchline().artifacts().graph(path);
  }
}
