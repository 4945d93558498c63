package dev.benchline.core.tool.cinn;

import com.google.common.base.CharMatcher;
import com.google.common.collect.Streams;
import dev.benchline.core.BenchlineException;
import dev.benchline.core.file.Brackets;
import dev.benchline.core.file.InputPaths;
import dev.benchline.core.file.TextLines;
import dev.benchline.core.graph.Graph;
import dev.benchline.core.graph.Op;
import dev.benchline.core.graph.Tensor;
import dev.benchline.core.plugin.Format;
import dev.benchline.core.plugin.InputFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A graph as builder calls, as CINN prints it. Of a folder, the last one is read. */
public final class CinnGraph implements Format<Graph> {
  private static final Pattern OPENING = Pattern.compile("(Graph|Group (\\d+)) \\{");
  private static final Pattern CALL =
      Pattern.compile("\\s*+(?>(.*?) ?= builder\\.)([^(\\s]+)\\((.*)\\)");
  private static final Pattern ATTRIBUTE = Pattern.compile("(\\w+)=(.*)");
  private static final Pattern FETCHES = Pattern.compile("\\s*(graph_)?fetch_list ?= ?\\[(.*)\\]");

  @Override
  public boolean recognises(InputFile input) {
    return last(input).filter(file -> TextLines.any(file, OPENING.asMatchPredicate())).isPresent();
  }

  private static Optional<InputFile> last(InputFile input) {
    if (!Files.isDirectory(input.path())) {
      return Optional.of(input);
    }
    return Streams.findLast(
        InputPaths.inFolder(input.path()).stream()
            .filter(file -> file.toString().matches("(.*/)?pass_\\d+_.*_after\\.txt"))
            .map(InputFile::new)
            .filter(file -> TextLines.any(file, OPENING.asMatchPredicate())));
  }

  @Override
  public Graph read(InputFile input) {
    InputFile file =
        last(input)
            .orElseThrow(
                () -> new BenchlineException(input.path() + ": has no pass_N_NAME_after.txt"));
    List<String> lines = TextLines.all(file);
    Reading reading = new Reading();
    lines.forEach(reading::add);
    if (!Brackets.areBalanced(lines) || (reading.grouped && !reading.ended)) {
      throw new BenchlineException(file.path() + ": the graph is cut short");
    }
    List<List<Op>> groups = reading.groups.stream().filter(ops -> !ops.isEmpty()).toList();
    Graph graph =
        reading.grouped
            ? Graph.grouped(groups, reading.tensors.values(), reading.fetched)
            : Graph.unfused(
                groups.stream().flatMap(List::stream).toList(),
                reading.tensors.values(),
                reading.fetched);
    long graphs =
        Files.isDirectory(input.path())
            ? InputPaths.inFolder(input.path()).stream()
                .filter(one -> one.toString().endsWith("_after.txt"))
                .map(Path::getParent)
                .distinct()
                .count()
            : 1;
    return graphs == 1
        ? graph
        : new Graph(
            graph.groups(),
            graph.tensors(),
            graph.fetched(),
            graph.copies(),
            List.of(
                input.path() + " holds " + graphs + " graphs; this is the last, " + file.path()));
  }

  private static final class Reading {
    final List<List<Op>> groups = new ArrayList<>();
    final Map<String, Tensor> tensors = new HashMap<>();
    final Set<String> fetched = new HashSet<>();
    boolean grouped;
    boolean ended;

    /** Ids are not printed. The copies of an op have the same outputs, and get the same number. */
    private final Map<List<String>, Integer> numbers = new HashMap<>();

    void add(String line) {
      Matcher opening = OPENING.matcher(line);
      Matcher call = CALL.matcher(line);
      Matcher fetches = FETCHES.matcher(line);
      if (opening.matches()) {
        grouped = opening.group(2) != null;
        groups.add(new ArrayList<>());
      } else if (call.matches() && !groups.isEmpty()) {
        addCall(Brackets.split(call.group(1)), call.group(2), Brackets.split(call.group(3)));
      } else if (fetches.matches() && (fetches.group(1) != null || !grouped)) {
        fetched.addAll(Brackets.split(fetches.group(2)));
        ended = true;
      }
    }

    private void addCall(List<String> outputs, String type, List<String> arguments) {
      List<String> inputs = new ArrayList<>();
      Map<String, Object> attributes = new HashMap<>();
      for (String argument : arguments) {
        Matcher attribute = ATTRIBUTE.matcher(argument);
        if (attribute.matches()) {
          attributes.put(attribute.group(1), CharMatcher.is('"').trimFrom(attribute.group(2)));
        } else {
          inputs.add(argument);
        }
      }
      if (type.equals("create_input")) {
        List<Long> shape =
            Tensor.shapeOf(
                Brackets.split(
                    CharMatcher.anyOf("[]")
                        .trimFrom(attributes.getOrDefault("shape", "-1").toString())));
        outputs.forEach(
            id ->
                tensors.put(
                    id, new Tensor(id, attributes.getOrDefault("type", "").toString(), shape, id)));
      } else {
        groups
            .get(groups.size() - 1)
            .add(
                new Op(
                    type + "_" + numbers.computeIfAbsent(outputs, unused -> numbers.size()),
                    type,
                    inputs,
                    outputs,
                    attributes,
                    false));
      }
    }
  }
}
