package dev.benchline.core.tool.torch;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Splitter;
import com.google.common.base.Strings;
import com.google.common.collect.LinkedHashMultimap;
import com.google.common.collect.Maps;
import com.google.common.collect.SetMultimap;
import dev.benchline.core.BenchlineException;
import dev.benchline.core.JsonFields;
import dev.benchline.core.file.InputPaths;
import dev.benchline.core.file.TextLines;
import dev.benchline.core.graph.Graph;
import dev.benchline.core.graph.GraphBuilder;
import dev.benchline.core.graph.Op;
import dev.benchline.core.graph.Tensor;
import dev.benchline.core.plugin.Format;
import dev.benchline.core.plugin.InputFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The folder that {@code TORCH_COMPILE_DEBUG=1} leaves, or that of one graph in it. Each kernel or
 * library call is a group.
 */
public final class InductorGraph implements Format<Graph> {
  private static final String OPS = "fx_graph_transformed.py";
  private static final String KERNELS = "inductor_provenance_tracking_node_mappings.json";
  private static final String TYPED = "(\\w++): \"([a-zA-Z]\\w*+)(?:\\[([^\\]]*+)\\])?[^\"]*+\"";
  private static final Pattern PARAMETER = Pattern.compile(TYPED);
  private static final Pattern STATEMENT =
      Pattern.compile(
          "\\s*+(?:" + TYPED + "|(\\w++)) = (?:torch\\.ops\\.\\w++\\.(\\w++))?([^;]*+).*");
  private static final Pattern NAME = Pattern.compile("[A-Za-z_]\\w*+");
  private static final Pattern REDUCTION =
      Pattern.compile("sum|mean|prod|a(rg)?(max|min)|any|var(_mean)?|prepare_softmax_online");

  @Override
  public boolean recognises(InputFile input) {
    return !graphsIn(input.path()).isEmpty();
  }

  /** In the order in which they were compiled. */
  private static List<Path> graphsIn(Path folder) {
    return !Files.isDirectory(folder)
        ? List.of()
        : InputPaths.inFolder(folder).stream().filter(file -> file.endsWith(OPS)).toList();
  }

  @Override
  public Graph read(InputFile input) {
    GraphBuilder graph = new GraphBuilder();
    graphsIn(input.path()).forEach(file -> add(file, graph));
    return graph.build(Graph.Copies.SAME_ID);
  }

  private static void add(Path file, GraphBuilder graph) {
    if (!Files.exists(file.resolveSibling(KERNELS))) {
      throw new BenchlineException(
          file.getParent()
              + ": has no "
              + KERNELS
              + "; run PyTorch 2.9 or later with TORCH_COMPILE_DEBUG=1 and TORCHINDUCTOR_FORCE_DISABLE_CACHES=1");
    }
    JsonFields mappings = new InputFile(file.resolveSibling(KERNELS)).json();
    SetMultimap<String, String> kernels = LinkedHashMultimap.create();
    if (mappings.has("cppCodeToPost")) {
      JsonFields byKernel = mappings.object("cppCodeToPost");
      byKernel.keys().forEach(kernel -> kernels.putAll(kernel, byKernel.texts(kernel)));
    }
    Map<String, Op> ops = ops(file, Set.copyOf(kernels.values()), graph);
    kernels
        .asMap()
        .forEach(
            (kernel, names) ->
                graph.group(
                    kernel.replaceFirst(":\\d+$", ""),
                    List.copyOf(Maps.filterKeys(ops, names::contains).values())));
  }

  /** A statement that no kernel computes, such as a view, only passes its operand on. */
  private static Map<String, Op> ops(Path file, Set<String> computed, GraphBuilder graph) {
    Map<String, String> ids = new HashMap<>();
    Map<String, Op> ops = new LinkedHashMap<>();
    TextLines.forEach(
        new InputFile(file),
        line -> {
          Matcher statement = STATEMENT.matcher(line);
          if (line.strip().startsWith("def forward(")) {
            PARAMETER
                .matcher(line)
                .results()
                .forEach(
                    parameter ->
                        ids.put(parameter.group(1), declare(parameter.group(1), parameter, graph)));
          } else if (line.strip().startsWith("return ")) {
            operands(line, ids).forEach(graph::fetch);
          } else if (statement.matches()) {
            String name = requireNonNullElse(statement.group(1), statement.group(4));
            List<String> inputs = operands(statement.group(6), ids);
            boolean isOp = computed.contains(name) && statement.group(5) != null;
            ids.put(
                name, isOp || inputs.isEmpty() ? declare(name, statement, graph) : inputs.get(0));
            if (isOp) {
              String id = requireNonNull(ids.get(name));
              ops.put(
                  name,
                  Op.of(
                      id,
                      (REDUCTION.matcher(statement.group(5)).matches() ? "reduce_" : "")
                          + statement.group(5),
                      inputs,
                      List.of(id)));
            }
          }
        });
    return ops;
  }

  private static String declare(String name, MatchResult typed, GraphBuilder graph) {
    return graph.value(
        name,
        Strings.nullToEmpty(typed.group(2)),
        typed.group(3) == null
            ? null
            : Tensor.shapeOf(Splitter.on(',').omitEmptyStrings().split(typed.group(3))),
        name);
  }

  private static List<String> operands(String text, Map<String, String> ids) {
    return NAME.matcher(text)
        .results()
        .map(MatchResult::group)
        .filter(ids::containsKey)
        .map(ids::get)
        .toList();
  }
}
