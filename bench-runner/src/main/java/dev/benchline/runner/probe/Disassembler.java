package dev.benchline.runner.probe;

import dev.benchline.core.code.MachineCode;
import dev.benchline.runner.BenchmarkFailure;
import dev.benchline.runner.backend.Command;
import dev.benchline.runner.backend.Variant;
import dev.benchline.runner.build.Attempt;
import dev.benchline.runner.build.JobContext;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;

/** Reads the code of executables with {@code objdump}. */
public record Disassembler(Sources sources, JobContext job) {
  private static final Pattern MANGLED = Pattern.compile("<(_[ZR][\\w.$]+)");

  /** All of a file, with its constants. */
  public MachineCode whole(Path file) throws BenchmarkFailure {
    List<String> lines =
        new ArrayList<>(
            Attempt.of(() -> objdump(file, "--full-contents", "--section=.rodata"))
                .orElse(noConstants -> List.of()));
    lines.addAll(objdump(file, "--disassemble", "--section=.text"));
    return read(lines);
  }

  MachineCode read(List<String> lines) throws BenchmarkFailure {
    List<String> mangled =
        lines.stream()
            .flatMap(line -> MANGLED.matcher(line).results())
            .map(name -> name.group(1))
            .distinct()
            .toList();
    UnaryOperator<String> demangled = Demangler.of(mangled.stream(), job);
    Map<String, String> names = new HashMap<>();
    mangled.forEach(symbol -> names.put(MachineCode.nameOf(symbol), demangled.apply(symbol)));
    return MachineCode.ofDisassembly(
            lines,
            place ->
                sources.name(place.replaceFirst(":\\d+$", ""))
                    + place.substring(place.lastIndexOf(':')))
        .withNames(names);
  }

  List<String> objdump(Path file, String... options) throws BenchmarkFailure {
    return job.ask(
            Command.of(
                    List.of(
                        job.require("objdump", Variant.PLAIN, Binutils.REMEDY).toString(),
                        "--line-numbers",
                        "--no-show-raw-insn"),
                    Map.of("LC_ALL", "C"))
                .then(List.of(options))
                .then(List.of(file.toString())))
        .lines()
        .toList();
  }
}
