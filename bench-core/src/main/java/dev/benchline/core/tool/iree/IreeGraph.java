package dev.benchline.core.tool.iree;

import static com.google.common.base.Preconditions.checkState;

import com.google.common.base.Splitter;
import com.google.common.base.Strings;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.collect.Streams;
import com.google.common.primitives.Ints;
import dev.benchline.core.file.Brackets;
import dev.benchline.core.file.TextLines;
import dev.benchline.core.graph.Graph;
import dev.benchline.core.graph.GraphBuilder;
import dev.benchline.core.graph.IndentedStatement;
import dev.benchline.core.graph.Op;
import dev.benchline.core.graph.Tensor;
import dev.benchline.core.plugin.Format;
import dev.benchline.core.plugin.InputFile;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The output of {@code iree-compile --compile-to=flow}. Each dispatch is a group. The ops of a
 * {@code linalg.generic} are the scalar operations in it, which stay the same when IREE merges two.
 */
public final class IreeGraph implements Format<Graph> {
  private static final Pattern STATEMENT =
      Pattern.compile("(?:(%[^=(]*?) = )?\"?([a-z][\\w.]*)\"?(.*)");
  private static final Pattern VALUE = Pattern.compile("%[\\w.$-]+(?:#\\d+)?");
  private static final Pattern SYMBOL = Pattern.compile("@([\\w.$-]+)\\(");
  private static final Pattern TENSOR = Pattern.compile("tensor<((?:[\\d?]+x)*)(\\w+)[>,]");
  private static final Pattern PASSES_ON =
      Pattern.compile(
          ".*\\.(tensor\\.load|reshape|expand_shape|collapse_shape|cast|bitcast|tensor\\.import|tensor\\.export|tensor\\.clone|tie_shape|workload\\.ordinal|tensor\\.barrier|optimization_barrier)");
  private static final Pattern FREE =
      Pattern.compile("arith\\.constant|tensor\\.(empty|dim)|linalg\\.index|util\\.assume.*");

  @Override
  public boolean recognises(InputFile file) {
    return TextLines.any(file, line -> line.contains("flow.executable "))
        && !TextLines.any(file, line -> line.contains("// IR Dump "));
  }

  @Override
  public Graph read(InputFile file) {
    Walk walk = new Walk();
    List<IndentedStatement> top = IndentedStatement.of(file, STATEMENT.asMatchPredicate());
    top.forEach(outline -> walk.findFunctions(outline, false));
    walk.hosts.forEach(walk::addHost);
    return walk.graph.build(Graph.Copies.SAME_ID);
  }

  private record Statement(
      List<String> results, String type, String rest, List<IndentedStatement> children) {
    static Statement of(IndentedStatement outline) {
      Matcher parts = STATEMENT.matcher(outline.text());
      checkState(parts.matches());
      List<String> results = new ArrayList<>();
      for (String result : Brackets.split(Strings.nullToEmpty(parts.group(1)))) {
        int colon = result.indexOf(':');
        Integer count = colon < 0 ? null : Ints.tryParse(result.substring(colon + 1));
        results.addAll(
            count == null
                ? List.of(result)
                : IntStream.range(0, Math.min(count, 10_000))
                    .mapToObj(i -> result.substring(0, colon) + "#" + i)
                    .toList());
      }
      return new Statement(results, parts.group(2), parts.group(3), outline.children());
    }

    String symbol() {
      return SYMBOL.matcher(rest).results().map(found -> found.group(1)).findFirst().orElse("");
    }

    /** What is in the parentheses that follow {@code mark}. */
    List<String> listAfter(String mark) {
      int open = rest.indexOf(mark + "(") + mark.length();
      return open < mark.length()
          ? List.of()
          : Brackets.split(rest.substring(open + 1, Brackets.endOf(rest, open) - 1));
    }
  }

  private static final class Walk {
    final GraphBuilder graph = new GraphBuilder();
    final List<Statement> hosts = new ArrayList<>();
    private final Map<String, Statement> kernels = new HashMap<>();
    private String function = "";

    void findFunctions(IndentedStatement outline, boolean inExecutable) {
      Statement statement = Statement.of(outline);
      if (statement.type.endsWith("func") && inExecutable) {
        kernels.put(statement.symbol(), statement);
      } else if (statement.type.endsWith("func") || statement.type.equals("util.initializer")) {
        hosts.add(statement);
      } else {
        outline
            .children()
            .forEach(
                child ->
                    findFunctions(child, inExecutable || statement.type.equals("flow.executable")));
      }
    }

    void addHost(Statement host) {
      function = host.symbol();
      Map<String, String> ids = new HashMap<>();
      host.children.forEach(child -> add(Statement.of(child), ids, null));
    }

    /** {@code dispatch} is null in code that runs on the host. */
    private void add(Statement statement, Map<String, String> ids, @Nullable List<Op> dispatch) {
      if (statement.type.equals("flow.dispatch")) {
        addDispatch(statement, ids);
      } else if (statement.type.equals("linalg.generic") && dispatch != null) {
        addGeneric(statement, ids, dispatch);
      } else if (statement.type.endsWith("tensor.store")) {
        List<String> names = names(statement.rest);
        Streams.forEachPair(
            names.stream().skip(1).limit(1),
            names.stream(),
            (target, source) -> ids.put(target, id(source, statement, ids)));
      } else if (statement.type.endsWith("return") && dispatch == null) {
        values(statement.rest, statement, ids).forEach(graph::fetch);
      } else if (PASSES_ON.matcher(statement.type).matches()) {
        Streams.forEachPair(
            statement.results.stream(),
            names(statement.rest).stream(),
            (result, source) -> ids.put(result, id(source, statement, ids)));
      } else {
        if (dispatch == null || statement.type.startsWith("scf.")) {
          statement.children.forEach(child -> add(Statement.of(child), ids, dispatch));
        }
        addOp(statement, ids, dispatch);
      }
    }

    private void addOp(Statement statement, Map<String, String> ids, @Nullable List<Op> dispatch) {
      boolean isOp =
          dispatch != null
              && !statement.results.isEmpty()
              && !FREE.matcher(statement.type).matches();
      List<String> inputs = isOp ? values(statement.rest, statement, ids) : List.of();
      String origin = statement.type + VALUE.matcher(statement.rest).replaceAll("");
      List<String> outputs =
          statement.results.stream()
              .map(result -> declare(result, statement, origin, ids))
              .toList();
      if (dispatch != null && isOp) {
        dispatch.add(Op.of(outputs.get(0), statement.type, inputs, outputs));
      }
    }

    private void addDispatch(Statement call, Map<String, String> ids) {
      Statement kernel =
          kernels.get(
              call.symbol().isEmpty()
                  ? call.rest.replaceFirst("^.*?::@([\\w.$-]+).*", "$1")
                  : call.symbol());
      if (kernel == null) {
        addOp(call, ids, null);
        return;
      }
      List<String> parameters = kernel.listAfter(kernel.symbol());
      List<String> arguments =
          call.symbol().isEmpty() ? call.listAfter("]") : call.listAfter(call.symbol());
      Map<String, String> inner = new HashMap<>();
      Streams.forEachPair(
          parameters.stream(),
          arguments.stream(),
          (parameter, argument) -> inner.put(names(parameter).get(0), id(argument, call, ids)));
      List<Op> ops = new ArrayList<>();
      kernel.children.forEach(child -> add(Statement.of(child), inner, ops));
      Stream<String> written =
          parameters.stream()
              .filter(parameter -> parameter.contains("write"))
              .map(parameter -> id(names(parameter).get(0), call, inner));
      Streams.forEachPair(call.results.stream(), written, ids::put);
      graph.group(
          kernel.symbol(),
          ops.isEmpty() ? List.of(Op.of(kernel.symbol(), "copy", List.of(), List.of())) : ops);
    }

    private void addGeneric(Statement generic, Map<String, String> ids, List<Op> dispatch) {
      List<String> operands =
          values(
              String.join(
                  ",", Iterables.concat(generic.listAfter("ins"), generic.listAfter("outs"))),
              generic,
              ids);
      Streams.forEachPair(
          names(String.join(",", generic.listAfter("^bb0"))).stream(), operands.stream(), ids::put);
      for (Statement inner : Lists.transform(generic.children, Statement::of)) {
        if (!inner.type.equals("linalg.yield")) {
          add(inner, ids, dispatch);
        } else if (generic.rest.contains("\"reduction\"")) {
          List<String> inputs = values(inner.rest, inner, ids);
          List<String> outputs =
              generic.results.stream().map(result -> declare(result, generic, "", ids)).toList();
          dispatch.add(
              Op.of(outputs.isEmpty() ? "reduce" : outputs.get(0), "reduce", inputs, outputs));
        } else {
          Streams.forEachPair(
              generic.results.stream(), values(inner.rest, inner, ids).stream(), ids::put);
        }
      }
    }

    private List<String> values(String text, Statement user, Map<String, String> ids) {
      return names(text).stream().map(name -> id(name, user, ids)).toList();
    }

    /** A name that nothing has bound is a parameter. */
    private String id(String name, Statement user, Map<String, String> ids) {
      String known = ids.get(name);
      return known != null ? known : declare(name, user, function + name, ids);
    }

    /** A statement's result has the last type in it. */
    private String declare(
        String name, Statement statement, String origin, Map<String, String> ids) {
      Optional<MatchResult> tensor = Streams.findLast(TENSOR.matcher(statement.rest).results());
      String id =
          graph.value(
              name,
              tensor
                  .map(type -> type.group(2))
                  .orElseGet(() -> statement.rest.strip().replaceFirst("^.* ", "")),
              tensor
                  .map(
                      type ->
                          Tensor.shapeOf(Splitter.on('x').omitEmptyStrings().split(type.group(1))))
                  .orElse(null),
              origin);
      ids.put(name, id);
      return id;
    }

    private static List<String> names(String text) {
      return VALUE.matcher(text).results().map(MatchResult::group).toList();
    }
  }
}
