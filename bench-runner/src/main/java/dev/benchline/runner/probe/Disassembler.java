package dev.benchline.runner.probe;

import dev.benchline.core.code.MachineCode;
import dev.benchline.runner.BenchmarkFailure;
import dev.benchline.runner.backend.Command;
import dev.benchline.runner.backend.Variant;
import dev.benchline.runner.build.Attempt;
import dev.benchline.runner.build.JobContext;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Reads the code of executables with {@code objdump}. */
public record Disassembler(Sources sources, JobContext job) {
  /** All of a file, with its constants. */
  public MachineCode whole(Path file) throws BenchmarkFailure {
    List<String> lines =
        new ArrayList<>(
            Attempt.of(() -> objdump(file, "--full-contents", "--section=.rodata"))
                .orElse(noConstants -> List.of()));
    lines.addAll(objdump(file, "--disassemble", "--section=.text"));
    return read(lines);
  }

  MachineCode read(List<String> lines) {
    return MachineCode.ofDisassembly(
        lines,
        place ->
            sources.name(place.replaceFirst(":\\d+$", ""))
                + place.substring(place.lastIndexOf(':')));
  }

  List<String> objdump(Path file, String... options) throws BenchmarkFailure {
    return job.ask(
            Command.of(
                    List.of(
                        job.require("objdump", Variant.PLAIN, Symbolizer.REMEDY).toString(),
                        "--line-numbers",
                        "--no-show-raw-insn"),
                    Map.of("LC_ALL", "C"))
                .then(List.of(options))
                .then(List.of(file.toString())))
        .lines()
        .toList();
  }
}
