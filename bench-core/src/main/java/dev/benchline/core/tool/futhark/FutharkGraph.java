package dev.benchline.core.tool.futhark;

import com.google.common.collect.Streams;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.benchline.core.file.Brackets;
import dev.benchline.core.file.InputPaths;
import dev.benchline.core.file.TextLines;
import dev.benchline.core.graph.Graph;
import dev.benchline.core.graph.GraphBuilder;
import dev.benchline.core.graph.IndentedStatement;
import dev.benchline.core.graph.Op;
import dev.benchline.core.graph.Tensor;
import dev.benchline.core.plugin.Format;
import dev.benchline.core.plugin.InputFile;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The output of {@code futhark dev}. Each outermost kernel or array combinator is a group, and its
 * ops are the scalar operations in it. An element stands for its array, so that an op has the same
 * inputs whether or not it is fused with their producer.
 */
public final class FutharkGraph implements Format<Graph> {
  private static final Pattern STATEMENT =
      Pattern.compile(
          "let \\{(.*?)\\} = (?:#\\[[^\\]]*\\] ?)*(?:apply (?:<\\w+> )?)?([^\\s(\\[]*)(.*)");
  private static final Pattern KERNEL =
      Pattern.compile("seg(map|red|scan|hist)|(redo|scano)?map|screma|hist|scatter|stream\\w*|gpu");
  private static final Pattern PASSES_ON =
      Pattern.compile("opaque|copy|manifest|reshape|coerce|rearrange|.*_\\d+");
  private static final Pattern NAME =
      Pattern.compile("(?<![^\\s,:;(){}\\[\\]\"#~@])[^\\s,:;(){}\\[\\]\"#~@]+_\\d+\\b");
  private static final Pattern PARAMETER =
      Pattern.compile("(?<![^\\s(,])([^\\s(,]+_\\d+ : [^,)]*)");
  private static final Pattern LITERAL = Pattern.compile("(?<![\\w.])-?\\d[\\d.e-]*[fiu]\\d+");
  private static final Pattern LAMBDA = Pattern.compile("\\\\ \\{([^}]*)\\}");
  private static final Pattern BRACES = Pattern.compile("\\{([^}]*)\\}");
  private static final Pattern RESULT = Pattern.compile("\\b(?:in|return) \\{([^}]*)\\}");
  private static final Pattern THREAD = Pattern.compile("\\(~\\w+(_\\d+)\\)");
  private static final Pattern SIZE = Pattern.compile("\\[([^\\]]*)\\]");

  @Override
  public boolean recognises(InputFile input) {
    return last(input)
        .filter(file -> TextLines.any(file, line -> line.startsWith("entry(\"")))
        .isPresent();
  }

  private static Optional<InputFile> last(InputFile input) {
    return Files.isDirectory(input.path())
        ? Streams.findLast(
                InputPaths.inFolder(input.path()).stream()
                    .filter(file -> file.toString().endsWith(".fut_soacs")))
            .map(InputFile::new)
        : Optional.of(input);
  }

  @Override
  public Graph read(InputFile input) {
    Walk walk = new Walk();
    for (IndentedStatement function :
        IndentedStatement.of(
            last(input).orElse(input),
            line ->
                line.startsWith("let {")
                    || line.startsWith("entry(\"")
                    || line.matches("fun( .*)?"))) {
      walk.addFunction(function);
    }
    return walk.graph.build(Graph.Copies.SAME_ID);
  }

  private static final class Walk {
    final GraphBuilder graph = new GraphBuilder();
    private final Map<String, String> ids = new HashMap<>();
    private String function = "";

    void addFunction(IndentedStatement outline) {
      function = outline.text().toString().replaceFirst("^(?:entry\\(\"|fun )([^\" ]*).*", "$1");
      ids.clear();
      for (String parameter : groups(PARAMETER, outline.text())) {
        declare(parameter);
      }
      outline.children().forEach(statement -> add(statement, null));
      if (outline.text().indexOf("entry(") == 0) {
        groups(RESULT, outline.text()).forEach(results -> values(results).forEach(graph::fetch));
      }
    }

    /** {@code kernel} is null in code that runs on the host. */
    private void add(IndentedStatement outline, @Nullable List<Op> kernel) {
      Matcher statement = STATEMENT.matcher(outline.text());
      if (!statement.matches()) {
        return;
      }
      List<String> bound = Brackets.split(statement.group(1));
      String head = statement.group(2);
      if (KERNEL.matcher(head).matches()) {
        List<Op> ops = kernel == null ? new ArrayList<>() : kernel;
        addKernel(outline, head, bound, statement.group(3), ops);
        if (kernel == null) {
          // A kernel is named for the tag of its thread's index.
          String tag =
              groups(THREAD, statement.group(3)).stream()
                  .findFirst()
                  .orElseGet(() -> " " + (bound.isEmpty() ? function : name(bound.get(0))));
          graph.group(head + tag, ops);
        }
      } else if (PASSES_ON.matcher(head).matches()
          && bound.size() == 1
          && !statement.group(3).startsWith("(") == NAME.matcher(head).matches()
          && !statement.group(3).contains(" with ")) {
        values(head + statement.group(3)).stream()
            .findFirst()
            .ifPresent(source -> ids.put(name(bound.get(0)), source));
      } else {
        outline.children().forEach(child -> add(child, kernel));
        List<String> inputs =
            outline.children().isEmpty()
                ? values(head + statement.group(3))
                : groups(RESULT, statement.group(3)).stream()
                    .flatMap(results -> values(results).stream())
                    .toList();
        List<String> outputs = bound.stream().map(this::declare).toList();
        if (kernel != null && !outputs.isEmpty() && !LITERAL.matcher(head).matches()) {
          String type = statement.group(3).contains(" with ") ? "update" : untagged(head);
          kernel.add(
              Op.of(outputs.get(0), type, inputs, outputs)
                  .with(
                      "literals",
                      LITERAL
                          .matcher(statement.group(3))
                          .results()
                          .map(MatchResult::group)
                          .toList()));
        }
      }
    }

    private void addKernel(
        IndentedStatement outline, String head, List<String> bound, String rest, List<Op> ops) {
      boolean isCombinator = !head.startsWith("seg") && !head.equals("gpu");
      List<List<String>> lambdas =
          groups(LAMBDA, withoutLastLambda(head, rest)).stream().map(Brackets::split).toList();
      if (isCombinator && !lambdas.isEmpty()) {
        List<String> arrays = values(groups(BRACES, rest).get(0));
        Streams.forEachPair(
            lambdas.get(0).stream(),
            arrays.stream(),
            (parameter, array) -> ids.put(name(parameter), array));
      }
      int opsBefore = ops.size();
      outline.children().forEach(child -> add(child, ops));
      List<String> results = groups(RESULT, rest);
      List<String> returned =
          results.isEmpty()
              ? List.of()
              : Brackets.split(results.get(isCombinator ? 0 : results.size() - 1));
      // An operator takes two of each value that it combines. Any results after those are mapped.
      int combined = lambdas.stream().skip(isCombinator ? 1 : 0).mapToInt(List::size).sum() / 2;
      boolean onlyMoves = ops.size() == opsBefore;
      for (int i = 0; i < bound.size(); i++) {
        List<String> source = i < returned.size() ? values(returned.get(i)) : List.of();
        if (i >= combined && !source.isEmpty() && !onlyMoves && returned.size() == bound.size()) {
          ids.put(name(bound.get(i)), source.get(0));
        } else {
          String output = declare(bound.get(i));
          ops.add(Op.of(output, kindOf(head), source, List.of(output)));
        }
      }
    }

    /** From version 0.25.37 on, a last lambda follows the operators, which combines nothing. */
    private static String withoutLastLambda(String head, String rest) {
      int last = rest.lastIndexOf("\\ {");
      if (last < 0 || head.endsWith("hist") || head.startsWith("stream")) {
        return rest;
      }
      String before = rest.substring(0, last);
      boolean isOutermost =
          Brackets.areBalanced(List.of(head.startsWith("seg") ? before : before + ")"));
      return isOutermost && (head.startsWith("seg") || rest.indexOf("\\ {") < last) ? before : rest;
    }

    private static String kindOf(String head) {
      return switch (head) {
        case "segred", "redomap" -> "reduce";
        case "segscan", "scanomap" -> "scan";
        default -> head.replaceFirst("^seg", "");
      };
    }

    /** Takes a binding such as {@code xs_12 : [n_4]f32}. */
    @CanIgnoreReturnValue
    private String declare(String binding) {
      String type = binding.substring(binding.indexOf(':') + 1).replaceFirst("[#@].*", "").strip();
      String id =
          graph.value(
              name(binding),
              type.substring(type.lastIndexOf(']') + 1).strip(),
              Tensor.shapeOf(groups(SIZE, type)),
              function + " " + untagged(name(binding)));
      ids.put(name(binding), id);
      return id;
    }

    /** A name that nothing has bound, such as a thread's index, gets a value here. */
    private List<String> values(String text) {
      return NAME.matcher(text)
          .results()
          .map(
              name ->
                  ids.computeIfAbsent(name.group(), unbound -> graph.value(unbound, "", null, "")))
          .toList();
    }

    private static String name(String binding) {
      return binding.replaceFirst(" :.*", "").replaceFirst("^.* ", "");
    }

    private static String untagged(String name) {
      return name.replaceFirst("_\\d+$", "");
    }

    private static List<String> groups(Pattern pattern, CharSequence text) {
      return pattern.matcher(text).results().map(found -> found.group(1)).toList();
    }
  }
}
