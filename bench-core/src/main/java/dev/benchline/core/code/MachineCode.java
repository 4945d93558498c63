package dev.benchline.core.code;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import com.google.common.collect.LinkedHashMultimap;
import com.google.common.collect.Maps;
import com.google.common.collect.Multimap;
import com.google.common.collect.Multimaps;
import com.google.common.collect.Sets;
import com.google.common.graph.Traverser;
import com.google.common.io.MoreFiles;
import dev.benchline.core.Internal;
import dev.benchline.core.file.TextLines;
import dev.benchline.core.plugin.InputFile;
import java.nio.file.Path;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;

/** The functions in some files of final code. */
@Internal
public final class MachineCode {
  private static final Pattern PTXAS =
      Pattern.compile(
          "Function properties for (\\S+)\\s+\\d+ bytes stack frame, (\\d{1,18}) bytes spill stores.*\\R.*Used (\\d{1,9}) registers");

  private final Map<String, Routine> routines = new LinkedHashMap<>();
  private final Multimap<String, String> references = LinkedHashMultimap.create();

  private final Map<String, String> readableNames = new HashMap<>();

  private MachineCode() {}

  /**
   * Reads {@code .s}, {@code .ptx}, {@code .objdump} and the remarks of {@code ptxas}, and passes
   * over other files.
   */
  public static MachineCode read(List<Path> files) {
    MachineCode code = new MachineCode();
    Map<String, Routine.Allocation> allocations = new HashMap<>();
    for (Path file : withExtension(files, "ptxas")) {
      PTXAS
          .matcher(String.join("\n", lines(file)))
          .results()
          .forEach(
              found ->
                  allocations.put(
                      found.group(1),
                      new Routine.Allocation(
                          Integer.parseInt(found.group(3)), Long.parseLong(found.group(2)))));
    }
    withExtension(files, "s")
        .forEach(file -> code.add(AssemblyText.read(lines(file)), allocations));
    withExtension(files, "ptx").forEach(file -> code.add(PtxText.read(lines(file)), allocations));
    withExtension(files, "objdump")
        .forEach(file -> code.add(ObjdumpText.read(lines(file)), allocations));
    return code;
  }

  /**
   * Reads what {@code objdump} makes of executables. {@code naming} turns each {@code FILE:LINE}
   * into the one to show.
   */
  public static MachineCode ofDisassembly(List<String> lines, UnaryOperator<String> naming) {
    MachineCode code = new MachineCode();
    code.add(Disassembly.read(lines, naming), Map.of());
    return code;
  }

  /**
   * The name under which a disassembly has a symbol: without its version, Rust's hash or gcc's
   * suffix for cold code.
   */
  public static String nameOf(String symbol) {
    return symbol
        .replaceFirst("@.*|\\.cold(\\.\\d+)?$", "")
        .replaceFirst("17h\\p{XDigit}{16}E.*", "E")
        .replaceAll("[^\\w.$]", "_");
  }

  private static List<Path> withExtension(List<Path> files, String extension) {
    return files.stream()
        .filter(file -> MoreFiles.getFileExtension(file).equals(extension))
        .toList();
  }

  private static List<String> lines(Path file) {
    return TextLines.all(new InputFile(file));
  }

  private void add(Symbols file, Map<String, Routine.Allocation> allocations) {
    file.data()
        .forEach(
            (label, directive) ->
                references.put(label, directive.substring(directive.indexOf(' ') + 1)));
    Multimaps.asMap(file.code())
        .forEach(
            (name, instructions) -> {
              List<String> named =
                  instructions.stream().flatMap(Instruction::symbols).distinct().toList();
              references.putAll(name, named);
              List<String> constants =
                  named.stream().flatMap(symbol -> file.data().get(symbol).stream()).toList();
              routines.put(
                  name,
                  new Routine(
                      name, instructions, constants, Optional.ofNullable(allocations.get(name))));
            });
  }

  /** Adds the names that people write for some of its symbols. */
  public MachineCode withNames(Map<String, String> names) {
    readableNames.putAll(names);
    return this;
  }

  /** The symbol itself, unless it has a name that people write. */
  public String readable(String symbol) {
    return readableNames.getOrDefault(symbol, symbol);
  }

  public Map<String, Routine> routines() {
    return Collections.unmodifiableMap(routines);
  }

  /** The functions with the wanted names, and all that those call or take the address of. */
  public Map<String, Routine> reachedFrom(Predicate<String> roots) {
    Iterable<String> reached =
        Traverser.<String>forGraph(references::get)
            .breadthFirst(Sets.filter(routines.keySet(), roots::test));
    return Maps.toMap(
        Iterables.filter(reached, routines::containsKey),
        name -> requireNonNull(routines.get(name)));
  }
}
