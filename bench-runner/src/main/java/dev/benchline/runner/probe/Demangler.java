package dev.benchline.runner.probe;

import com.google.common.collect.Lists;
import com.google.common.collect.Streams;
import dev.benchline.runner.BenchmarkFailure;
import dev.benchline.runner.build.JobContext;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Turns the linker's names of C++ and Rust into those that people write. */
final class Demangler {
  private static final Pattern SUFFIX =
      Pattern.compile(
          "::h\\p{XDigit}{16}.*|\\[\\p{XDigit}{8,16}\\]|\\[abi:\\w+\\]|@@?[A-Z].*|(\\.(cold|constprop|isra|part|llvm|lto_priv|abi0|_omp_fn|\\d+))+$");

  private Demangler() {}

  /** For these names. Any other only loses what compilers append. */
  static UnaryOperator<String> of(Stream<String> names, JobContext job) throws BenchmarkFailure {
    List<String> mangled = names.filter(name -> name.matches("_[ZR][\\w.$@]+")).distinct().toList();
    Map<String, String> plain = new HashMap<>();
    if (!mangled.isEmpty()) {
      List<String> bare = Lists.transform(mangled, name -> name.replaceFirst("@.*", ""));
      Streams.forEachPair(
          mangled.stream(),
          Binutils.ask("c++filt", List.of("--no-params"), bare, job).stream(),
          plain::put);
    }
    return name -> SUFFIX.matcher(plain.getOrDefault(name, name)).replaceAll("");
  }
}
