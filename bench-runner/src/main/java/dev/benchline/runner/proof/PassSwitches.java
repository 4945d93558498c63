package dev.benchline.runner.proof;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Comparator.comparing;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import dev.benchline.core.ShellWords;
import dev.benchline.core.capture.CompilerCapture;
import dev.benchline.core.pair.Delta;
import dev.benchline.core.store.AtomicFiles;
import dev.benchline.runner.BenchmarkFailure;
import dev.benchline.runner.backend.Command;
import dev.benchline.runner.backend.Variant;
import dev.benchline.runner.build.JobContext;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The passes of gcc, clang or XLA that can be switched off, each with the flags that do it. */
record PassSwitches(Map<String, List<String>> flags, boolean areOfXla) {
  static final PassSwitches NONE = new PassSwitches(Map.of(), false);

  private static final String XLA_OPTION = "--xla_disable_hlo_passes=";
  private static final Pattern XLA_DUMP =
      Pattern.compile("\\.after_(?!pipeline-start)([^.]+)\\.before_");
  private static final Pattern GCC_PASS =
      Pattern.compile("(?m)^\\s*((?:tree|rtl|ipa)-\\S+)\\s*:\\s*ON");

  /** Those that most often make code slower are tried first. */
  private static final Pattern GCC_SUSPECT =
      Pattern.compile(
          "tree-(vect|slp\\d?|cunrolli?|ifcvt|unswitch|ldist|linterchange|unrolljam|pcom|split-paths|phiopt\\d|pre)|rtl-(ce\\d|loop2_unroll)|ipa-inline");

  /** clang switches off no pass by its name. These have options of their own. */
  private static final ImmutableMap<String, String> CLANG =
      ImmutableMap.<String, String>builder()
          .put("loop-vectorize", "-fno-vectorize")
          .put("slp-vectorizer", "-fno-slp-vectorize")
          .put("loop-unroll", "-fno-unroll-loops")
          .put("inline", "-fno-inline-functions")
          .put("x86-cmov-conversion", "-mllvm -x86-cmov-converter=false")
          .put("loop-idiom", "-mllvm -disable-loop-idiom-all")
          .put("loop-reduce", "-mllvm -disable-lsr")
          .put("codegenprepare", "-mllvm -disable-cgp")
          .put("early-ifcvt", "-mllvm -disable-early-ifcvt")
          .put("machinelicm", "-mllvm -disable-machine-licm")
          .put("machine-sink", "-mllvm -disable-machine-sink")
          .put("machine-cse", "-mllvm -disable-machine-cse")
          .put("machine-scheduler", "-mllvm -enable-misched=false")
          .put("block-placement", "-mllvm -disable-block-placement")
          .put("tailduplication", "-mllvm -disable-tail-duplicate")
          .put("branch-folder", "-mllvm -disable-branch-fold")
          .buildOrThrow();

  /**
   * Those that changed the program, as XLA's dump names them. The later ones shape the code most.
   */
  static PassSwitches ofXla(CompilerCapture ir) {
    List<String> passes =
        ir.files(CompilerCapture.Part.IR).stream()
            .flatMap(file -> XLA_DUMP.matcher(String.valueOf(file.getFileName())).results())
            .map(name -> name.group(1))
            .toList();
    return new PassSwitches(
        Maps.toMap(Lists.reverse(passes), pass -> List.of(XLA_OPTION + pass)), true);
  }

  static PassSwitches ofC(String compiler, Variant variant, JobContext job)
      throws BenchmarkFailure {
    Command command = Command.of(List.of(compiler), variant.environment());
    String banner = job.observe(command.then(List.of("--version")));
    if (banner.contains("clang version")) {
      return new PassSwitches(Maps.transformValues(CLANG, ShellWords::split), false);
    } else if (!banner.contains("Free Software Foundation")) {
      return NONE;
    }
    Path folder = job.workspace().newPath("passes");
    AtomicFiles.write(
        folder.resolve("probe.c"),
        out -> out.write("int probe(void) { return 0; }\n".getBytes(UTF_8)));
    String listing =
        job.ask(
            command
                .in(folder)
                .then(List.of("-O3"))
                .then(variant.flags())
                .then(List.of("-fdump-passes", "-S", "probe.c"))
                .under(List.of("sh", "-c", "\"$@\" 2>&1", "sh")));
    return new PassSwitches(
        Maps.toMap(
            GCC_PASS
                .matcher(listing)
                .results()
                .map(line -> line.group(1))
                .sorted(comparing(pass -> !GCC_SUSPECT.matcher(pass).matches()))
                .toList(),
            pass -> List.of("-fdisable-" + pass)),
        false);
  }

  List<Delta> deltas() {
    return flags.entrySet().stream()
        .map(
            pass ->
                Delta.setting(
                    Delta.Kind.PASS,
                    pass.getKey(),
                    List.of(String.join(" ", pass.getValue())),
                    List.of()))
        .toList();
  }

  /** XLA reads only the last list of passes that it is given. */
  Variant without(Set<Delta> undone, Variant variant) {
    List<String> off =
        undone.stream()
            .filter(delta -> delta.kind() == Delta.Kind.PASS)
            .flatMap(pass -> requireNonNull(flags.get(pass.name())).stream())
            .toList();
    List<String> all = ImmutableList.copyOf(Iterables.concat(variant.flags(), off));
    return variant.withFlags(
        !areOfXla || off.isEmpty()
            ? all
            : Stream.concat(
                    all.stream().filter(flag -> !flag.startsWith(XLA_OPTION)),
                    Stream.of(
                        all.stream()
                            .filter(flag -> flag.startsWith(XLA_OPTION))
                            .map(flag -> flag.substring(XLA_OPTION.length()))
                            .collect(joining(",", XLA_OPTION, ""))))
                .toList());
  }
}
