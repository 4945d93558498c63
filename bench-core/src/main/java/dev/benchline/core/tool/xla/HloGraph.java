package dev.benchline.core.tool.xla;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Maps;
import com.google.common.collect.Multiset;
import com.google.common.primitives.Ints;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.benchline.core.BenchlineException;
import dev.benchline.core.file.Brackets;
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
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * XLA's HLO text, or the optimised modules in a folder of its dumps. Each fusion is a group, and so
 * is each op outside one.
 */
public final class HloGraph implements Format<Graph> {
  private static final int MAX_NESTING = 100;
  private static final Pattern ARRAY = Pattern.compile("(\\w+)\\[([^\\]]*)\\].*");

  /** These differ between two copies of one op. */
  private static final ImmutableSet<String> INCIDENTAL =
      ImmutableSet.of("metadata", "backend_config", "to_apply", "calls", "control-predecessors");

  @Override
  public boolean recognises(InputFile file) {
    return modules(file).stream()
        .anyMatch(module -> TextLines.any(module, line -> line.startsWith("HloModule ")));
  }

  private static List<InputFile> modules(InputFile input) {
    return Files.isDirectory(input.path())
        ? InputPaths.inFolder(input.path()).stream()
            .filter(file -> file.toString().matches(".*(after_optimizations|\\.hlo)\\.txt(\\.gz)?"))
            .map(InputFile::new)
            .toList()
        : List.of(input);
  }

  @Override
  public Graph read(InputFile input) {
    GraphBuilder graph = new GraphBuilder();
    List<InputFile> files = modules(input);
    Multiset<String> names = HashMultiset.create();
    for (InputFile file : files) {
      HloModule module = HloModule.read(file);
      int earlier = names.add(module.name(), 1);
      String prefix =
          files.size() == 1
              ? ""
              : module.name() + (earlier == 0 ? "" : " (" + (earlier + 1) + ")") + "/";
      new Walk(file.path(), module, graph, prefix)
          .addScope(module.entry(), prefix, 0)
          .leaves()
          .forEach(graph::fetch);
    }
    return graph.build(Graph.Copies.SAME_VALUE);
  }

  /** What an instruction gives: one value, or a tuple. */
  private record Result(@Nullable String value, List<Result> elements) {
    List<String> leaves() {
      return value == null
          ? elements.stream().flatMap(element -> element.leaves().stream()).toList()
          : List.of(value);
    }
  }

  /**
   * A computation that is being walked.
   *
   * @param scope names the loop or branch that it is in, by position, since the same op in two of
   *     them is not the same value
   * @param fusion where its ops go, or null if each is a group
   */
  private record Frame(
      String scope, int depth, List<Result> parameters, @Nullable List<Op> fusion) {}

  private static final class Walk {
    private final Path file;
    private final HloModule module;
    private final GraphBuilder graph;
    private final String prefix;
    private final Set<String> scopes = new HashSet<>();
    private final Multiset<String> controlFlow = HashMultiset.create();

    Walk(Path file, HloModule module, GraphBuilder graph, String prefix) {
      this.file = file;
      this.module = module;
      this.graph = graph;
      this.prefix = prefix;
    }

    @CanIgnoreReturnValue
    Result addScope(String computation, String scope, int depth) {
      return scopes.add(computation)
          ? add(computation, new Frame(scope, depth, List.of(), null))
          : new Result(null, List.of());
    }

    private Result add(String computation, Frame frame) {
      List<HloModule.Instruction> instructions = module.computations().get(computation);
      if (instructions == null) {
        throw new BenchlineException(
            file + ": the computation " + computation + " is called but not defined");
      } else if (frame.depth > MAX_NESTING) {
        throw new BenchlineException(
            file
                + ": computations are nested more than "
                + MAX_NESTING
                + " deep, at "
                + computation);
      }
      Map<String, Result> results = new HashMap<>();
      Result root = null;
      Result last = new Result(null, List.of());
      for (HloModule.Instruction instruction : instructions) {
        last = add(instruction, frame, results);
        results.put(instruction.name(), last);
        root = instruction.isRoot() ? last : root;
      }
      return root == null ? last : root;
    }

    private Result add(
        HloModule.Instruction instruction, Frame frame, Map<String, Result> results) {
      String opcode = instruction.opcode();
      if (opcode.equals("constant")) {
        return declare(
            instruction.name(),
            instruction.shape(),
            instruction.shape().replaceFirst("\\{.*", "") + instruction.arguments(),
            0);
      } else if (opcode.equals("parameter")) {
        return element(frame.parameters, instruction.arguments())
            .orElseGet(
                () ->
                    declare(
                        instruction.name(),
                        instruction.shape(),
                        "parameter " + instruction.arguments(),
                        0));
      }
      List<Result> operands =
          instruction.operands().stream()
              .map(
                  operand ->
                      Optional.ofNullable(results.get(operand))
                          .orElseThrow(
                              () ->
                                  new BenchlineException(
                                      file
                                          + ": "
                                          + instruction.name()
                                          + " reads "
                                          + operand
                                          + ", which is not defined above it")))
              .toList();
      if (operands.isEmpty() && (opcode.equals("bitcast") || opcode.equals("get-tuple-element"))) {
        throw new BenchlineException(file + ": " + instruction.name() + " has no operand");
      }
      return switch (opcode) {
        case "tuple" -> new Result(null, operands);
        case "bitcast" -> operands.get(0);
        case "get-tuple-element" ->
            element(operands.get(0).elements, instruction.attributes().getOrDefault("index", ""))
                .orElse(operands.get(0));
        case "fusion" -> addFusion(instruction, frame, operands);
        case "while", "call", "conditional" -> addControlFlow(instruction, frame);
        default -> addOp(instruction, frame, operands);
      };
    }

    private static Optional<Result> element(List<Result> results, String index) {
      return Optional.ofNullable(Ints.tryParse(index))
          .filter(i -> i >= 0 && i < results.size())
          .map(results::get);
    }

    private Result addFusion(
        HloModule.Instruction instruction, Frame frame, List<Result> operands) {
      List<Op> ops = frame.fusion == null ? new ArrayList<>() : frame.fusion;
      Result result =
          add(
              instruction.called("calls").stream().findFirst().orElse("of " + instruction.name()),
              new Frame(frame.scope, frame.depth + 1, operands, ops));
      if (frame.fusion == null) {
        graph.group(prefix + instruction.name(), ops);
      }
      return result;
    }

    private Result addControlFlow(HloModule.Instruction instruction, Frame frame) {
      String scope =
          frame.scope
              + instruction.opcode()
              + controlFlow.add(frame.scope + instruction.opcode(), 1);
      List<String> called =
          instruction.called(
              "condition",
              "body",
              "to_apply",
              "true_computation",
              "false_computation",
              "branch_computations");
      for (int i = 0; i < called.size(); i++) {
        addScope(called.get(i), scope + "." + i + "/", frame.depth + 1);
      }
      return declare(instruction.name(), instruction.shape(), scope, 0);
    }

    private Result addOp(HloModule.Instruction instruction, Frame frame, List<Result> operands) {
      Result result = declare(instruction.name(), instruction.shape(), "", 0);
      Map<String, Object> attributes =
          new HashMap<>(
              Maps.filterKeys(instruction.attributes(), key -> !INCIDENTAL.contains(key)));
      if (!frame.scope.isEmpty()) {
        attributes.put("scope", frame.scope);
      }
      String id = Objects.requireNonNullElse(result.value, prefix + instruction.name());
      Op op =
          new Op(
              id,
              instruction.opcode(),
              new Result(null, operands).leaves(),
              result.leaves(),
              attributes,
              false);
      if (frame.fusion == null) {
        graph.group(prefix + instruction.name(), List.of(op));
      } else {
        frame.fusion.add(op);
      }
      return result;
    }

    private Result declare(String name, String shape, String origin, int depth) {
      if (shape.startsWith("(") && depth < MAX_NESTING) {
        List<String> shapes = Brackets.split(shape.substring(1, shape.length() - 1));
        return new Result(
            null,
            IntStream.range(0, shapes.size())
                .mapToObj(i -> declare(name + "#" + i, shapes.get(i), origin + "#" + i, depth + 1))
                .toList());
      }
      Matcher array = ARRAY.matcher(shape);
      boolean known = array.matches();
      return new Result(
          graph.value(
              name,
              known ? array.group(1) : "",
              known ? Tensor.shapeOf(Brackets.split(array.group(2))) : null,
              origin),
          List.of());
    }
  }
}
