package dev.benchline.runner.layout;

import com.google.common.collect.HashMultimap;
import com.google.common.collect.LinkedHashMultimap;
import com.google.common.collect.SetMultimap;
import com.google.common.collect.Sets;
import dev.benchline.runner.backend.cfamily.CFlags;
import dev.benchline.runner.wrapper.CompilerCall;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** What one build told its compilers and linkers that decides where code lies. */
final class BuildSettings {
  private static final Pattern SHAPES_CODE =
      Pattern.compile(
          "-[Om].*|-f(?!\\w+-prefix-map|random-seed|diagnostics|color).*|--param.*|-(static|pie|no-pie)|-T.*"
              + "|-Wl,(?!-?-(rpath|soname|dependency-file|out-implib|Map)).*|-Xlinker.*"
              + "|-[CZ] ?(?!\\s*(metadata|extra-filename|incremental)).*|-(randlayout|buildmode|linkmode).*");
  private static final Pattern INPUT = Pattern.compile("-l.*|[^-].*\\.(o|lo|a|c|cc|cpp|cxx|[sS])");

  /** What configure scripts, CMake and Meson compile to learn about the machine. */
  private static final Pattern PROBE =
      Pattern.compile("conftest.*|cmTC_.*|.*CompilerId.*|testfile.*");

  /** Each by what a call made. */
  private final SetMultimap<String, List<String>> options = HashMultimap.create();

  private final SetMultimap<String, String> inputs = LinkedHashMultimap.create();

  /** {@code withoutSide} takes the side's own folder out of a word. */
  BuildSettings(List<CompilerCall> calls, UnaryOperator<String> withoutSide) {
    for (CompilerCall call : calls) {
      List<String> words = call.arguments().stream().map(withoutSide).toList();
      List<String> all = texts(words);
      List<String> read = all.stream().filter(INPUT.asMatchPredicate()).toList();
      String product = productOf(words, read);
      if (!PROBE.matcher(product).matches()) {
        String key = call.tool() + " " + product;
        options.put(
            key,
            Stream.concat(
                    Stream.of(withoutSide.apply(call.program())),
                    all.stream().filter(SHAPES_CODE.asMatchPredicate()))
                .toList());
        inputs.putAll(key, read);
      }
    }
  }

  /** Each option with its value, which for rustc's and for the output may be the next word too. */
  private static List<String> texts(List<String> words) {
    List<String> texts = new ArrayList<>();
    for (List<String> option : CFlags.options(words)) {
      String text = String.join(" ", option);
      if (!texts.isEmpty() && texts.get(texts.size() - 1).matches("-[CZo]")) {
        texts.add(texts.remove(texts.size() - 1) + text);
      } else {
        texts.add(text);
      }
    }
    return texts;
  }

  private static String productOf(List<String> words, List<String> read) {
    return Stream.of("--crate-name", "-o")
        .map(words::indexOf)
        .filter(at -> at >= 0 && at + 1 < words.size())
        .map(at -> words.get(at + 1))
        .findFirst()
        .orElse(words.contains("-c") ? String.join(" ", read) : "a.out")
        .replaceFirst(".*/", "");
  }

  /** Of what both builds made. A file that only one links changes no order. */
  boolean areLike(BuildSettings other) {
    return Sets.intersection(options.keySet(), other.options.keySet()).stream()
        .allMatch(
            key ->
                options.get(key).equals(other.options.get(key))
                    && orderOf(key, other).equals(other.orderOf(key, this)));
  }

  private List<String> orderOf(String key, BuildSettings other) {
    return inputs.get(key).stream().filter(other.inputs.get(key)::contains).toList();
  }
}
