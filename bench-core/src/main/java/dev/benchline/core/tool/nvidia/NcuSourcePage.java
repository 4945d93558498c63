package dev.benchline.core.tool.nvidia;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Lists;
import com.google.common.primitives.Ints;
import com.google.common.primitives.Longs;
import dev.benchline.core.file.CsvFile;
import dev.benchline.core.file.TextLines;
import dev.benchline.core.gpu.Counter;
import dev.benchline.core.gpu.SourceLine;
import dev.benchline.core.plugin.InputFile;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Reads {@code ncu --page source}. A line's instructions follow it, and one that was inlined stands
 * under several lines, so all counts are taken from the instructions, each once.
 */
final class NcuSourcePage {
  private static final ImmutableSet<String> HEADINGS =
      ImmutableSet.of("file path", "file name", "function name", "kernel name");
  private static final Pattern OPCODE = Pattern.compile("(?:@\\S+\\s+)?([A-Z0-9_.]+).*");
  private static final Pattern DOUBLE =
      Pattern.compile("D(ADD|MUL|FMA|SETP|MNMX)\\b.*|(F2F|F2I|I2F|MUFU)\\..*(F64|64H).*");
  private static final ImmutableMap<String, String> STALLS =
      ImmutableMap.<String, String>builder()
          .put("long_sb", "global memory")
          .put("lg", "global memory's queue")
          .put("drain", "stores to finish")
          .put("tex", "the texture queue")
          .put("short_sb", "shared memory or a special function")
          .put("mio", "the queue of shared memory and special functions")
          .put("math", "a busy unit")
          .put("barrier", "a barrier")
          .put("membar", "a fence")
          .put("wait", "the previous instruction")
          .put("not_selected", "its turn")
          .put("no_inst", "the next instruction")
          .put("branch_resolving", "a branch")
          .buildOrThrow();

  /** What the page says of one function. */
  static final class Listing {
    private final Map<String, Map<Counter, Double>> instructions = new HashMap<>();
    private final Map<List<Object>, Line> lines = new LinkedHashMap<>();

    Map<Counter, Double> totals() {
      Map<Counter, Double> totals = new EnumMap<>(Counter.class);
      instructions.values().forEach(counts -> add(counts, totals));
      totals.computeIfPresent(
          Counter.THREADS_PER_INSTRUCTION,
          (counter, threads) ->
              threads / Math.max(1, totals.getOrDefault(Counter.INSTRUCTIONS, 0.0)));
      return totals;
    }

    List<SourceLine> lines() {
      return lines.values().stream().map(Line::finished).toList();
    }
  }

  private record Line(
      String file,
      int number,
      String text,
      Set<String> addresses,
      Map<Counter, Double> counts,
      Map<String, Double> stalls) {
    SourceLine finished() {
      Map<Counter, Double> own = new EnumMap<>(counts);
      own.computeIfPresent(
          Counter.THREADS_PER_INSTRUCTION,
          (counter, threads) -> threads / Math.max(1, own.getOrDefault(Counter.INSTRUCTIONS, 0.0)));
      String stall =
          stalls.entrySet().stream()
              .filter(one -> one.getValue() > 0)
              .max(Map.Entry.comparingByValue())
              .map(Map.Entry::getKey)
              .orElse("");
      return new SourceLine(file, number, text, own, stall);
    }
  }

  private final CsvFile table;
  private final Map<String, Listing> functions = new LinkedHashMap<>();
  private Listing function = new Listing();
  private List<String> columns = List.of();
  private String file = "";
  private @Nullable Line line;

  private NcuSourcePage(CsvFile table) {
    this.table = table;
  }

  static Optional<CsvFile> find(InputFile file) {
    return CsvFile.find(file, NcuSourcePage::isHeader);
  }

  private static boolean isHeader(List<String> cells) {
    return cells.containsAll(List.of("address", "source", "instructions executed"));
  }

  /** By the functions' names. Of several launches of one, the first counts. */
  static Map<String, Listing> read(InputFile file, CsvFile table) {
    NcuSourcePage page = new NcuSourcePage(table);
    StringBuilder row = new StringBuilder();
    TextLines.forEach(
        file,
        text -> {
          // A source file's carriage return stays in its cell, and so seems to end the row.
          if (!text.startsWith("\"" + table.separator())) {
            page.take(page.cells(row.toString()));
            row.setLength(0);
          }
          row.append(text);
        });
    page.take(page.cells(row.toString()));
    return page.functions;
  }

  /** ncu quotes every cell, but does not escape the quotes in a line of source. */
  private List<String> cells(String text) {
    if (!text.startsWith("\"") || !text.endsWith("\"") || !text.contains("\",\"")) {
      return table.cellsOf(text);
    }
    List<String> cells =
        Lists.newArrayList(Splitter.on("\",\"").split(text.substring(1, text.length() - 1)));
    while (cells.size() > columns.size()
        && columns.indexOf("source") == 1
        && !cells.get(0).equalsIgnoreCase("line no")) {
      cells.set(1, cells.get(1) + "\",\"" + cells.remove(2));
    }
    return cells;
  }

  private void take(List<String> cells) {
    String first = cells.isEmpty() ? "" : cells.get(0).strip().toLowerCase(Locale.ROOT);
    List<String> lower = Lists.transform(cells, cell -> cell.strip().toLowerCase(Locale.ROOT));
    if (cells.size() > 1 && HEADINGS.contains(first)) {
      if (first.startsWith("file")) {
        file = cells.get(1);
      } else {
        function = functions.computeIfAbsent(cells.get(1), name -> new Listing());
      }
      line = null;
    } else if (isHeader(lower)) {
      columns = List.copyOf(lower);
    } else if (!columns.isEmpty() && cell(cells, "address").matches("(?i)(0x)?\\p{XDigit}+")) {
      takeInstruction(cells);
    } else if (Ints.tryParse(first) != null && columns.indexOf("source") == 1 && cells.size() > 1) {
      line =
          function.lines.computeIfAbsent(
              List.of(file, first),
              key ->
                  new Line(
                      file,
                      Integer.parseInt(first),
                      cells.get(1),
                      new HashSet<>(),
                      new EnumMap<>(Counter.class),
                      new HashMap<>()));
    }
  }

  private void takeInstruction(List<String> cells) {
    Map<Counter, Double> counts = counts(cells);
    String address = cell(cells, "address");
    function.instructions.putIfAbsent(address, counts);
    Line own = line;
    if (own != null && own.addresses.add(address)) {
      add(counts, own.counts);
      STALLS.forEach(
          (column, words) ->
              own.stalls.merge(words, number(cells, "stall_" + column), Double::sum));
    }
  }

  private Map<Counter, Double> counts(List<String> cells) {
    Matcher found = OPCODE.matcher(cell(cells, "source"));
    String opcode = found.matches() ? found.group(1) : "";
    double executed = number(cells, "instructions executed");
    double sectors = number(cells, "l2 theoretical sectors global");
    double wavefronts = number(cells, "l1 wavefronts shared");
    boolean isAtomic = opcode.matches("(ATOM|RED)[GS]?(\\..*)?");
    Map<Counter, Double> counts = new EnumMap<>(Counter.class);
    counts.put(Counter.INSTRUCTIONS, executed);
    counts.put(
        Counter.THREADS_PER_INSTRUCTION,
        number(cells, "predicated-on thread instructions executed"));
    counts.put(Counter.LOCAL_INSTRUCTIONS, opcode.matches("(LDL|STL)\\b.*") ? executed : 0);
    counts.put(Counter.DOUBLE_INSTRUCTIONS, DOUBLE.matcher(opcode).matches() ? executed : 0);
    counts.put(Counter.TENSOR_INSTRUCTIONS, opcode.matches("[A-Z]*MMA\\b.*") ? executed : 0);
    counts.put(Counter.GLOBAL_SECTORS, sectors);
    counts.put(
        Counter.EXCESS_SECTORS,
        isAtomic ? 0 : number(cells, "l2 theoretical sectors global excessive"));
    counts.put(Counter.ATOMIC_SECTORS, isAtomic ? sectors : 0);
    counts.put(Counter.LOCAL_SECTORS, number(cells, "l2 theoretical sectors local"));
    counts.put(Counter.WAVEFRONTS, wavefronts);
    counts.put(
        Counter.EXCESS_WAVEFRONTS, isAtomic ? 0 : number(cells, "l1 wavefronts shared excessive"));
    counts.put(Counter.ATOMIC_WAVEFRONTS, isAtomic ? wavefronts : 0);
    counts.put(Counter.STALLS, number(cells, "# samples"));
    counts.put(
        Counter.GLOBAL_STALLS,
        number(cells, "stall_long_sb", "stall_lg", "stall_drain", "stall_tex"));
    counts.put(Counter.SHARED_STALLS, number(cells, "stall_short_sb", "stall_mio"));
    return counts;
  }

  /** Of the two columns named Source, the instruction's is the second. */
  private String cell(List<String> cells, String column) {
    int position = columns.lastIndexOf(column);
    return position < 0 || position >= cells.size() ? "" : cells.get(position).strip();
  }

  /** The sum of some counts, which are whole, so that any mark in one only groups its digits. */
  private double number(List<String> cells, String... names) {
    return Stream.of(names)
        .map(
            name ->
                Longs.tryParse(
                    CharMatcher.anyOf(",. '’\u00a0\u202f").removeFrom(cell(cells, name))))
        .mapToDouble(count -> count == null ? 0 : count.doubleValue())
        .sum();
  }

  private static void add(Map<Counter, Double> counts, Map<Counter, Double> sums) {
    counts.forEach((counter, count) -> sums.merge(counter, count, Double::sum));
  }
}
