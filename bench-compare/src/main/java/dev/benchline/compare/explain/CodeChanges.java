package dev.benchline.compare.explain;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toCollection;
import static java.util.stream.Collectors.toSet;

import com.google.common.base.Suppliers;
import com.google.common.collect.Maps;
import com.google.common.collect.Streams;
import dev.benchline.compare.pass.CaptureChanges;
import dev.benchline.compare.pass.TextDiff;
import dev.benchline.core.capture.CompilerCapture;
import dev.benchline.core.code.Instruction;
import dev.benchline.core.code.MachineCode;
import dev.benchline.core.code.Routine;
import dev.benchline.core.stack.Frame;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The final code that one entry point runs, in two builds. */
final class CodeChanges {
  /**
   * Futhark's runtime has loops of its own, over free lists and queues, in which no benchmark
   * spends its time.
   */
  private static final Pattern FUTHARK_WORK =
      Pattern.compile("fut(rts|hark_(entry|mc))_.*|.*(copy|transpose).*");

  private final Supplier<TextDiff> text;
  private final MachineCode base;
  private final MachineCode head;
  private final List<FunctionChange> run;
  private final Supplier<List<FunctionChange>> all;

  private CodeChanges(
      MachineCode base,
      MachineCode head,
      Supplier<TextDiff> text,
      Function<CodeChanges, List<FunctionChange>> run) {
    this.base = base;
    this.head = head;
    this.text = text;
    this.all = Suppliers.memoize(() -> match(base.routines(), head.routines()));
    this.run = run.apply(this);
  }

  /** From the compiler's intermediate files, for code that is in no executable. */
  static CodeChanges captured(CaptureChanges captures, String entry) {
    return new CodeChanges(
        MachineCode.read(captures.base().files(CompilerCapture.Part.CODE)),
        MachineCode.read(captures.head().files(CompilerCapture.Part.CODE)),
        () -> captures.code().orElseThrow(),
        code -> code.runBy(entry));
  }

  static CodeChanges disassembled(MachineCode base, MachineCode head, String entry) {
    return new CodeChanges(base, head, CodeChanges::noText, code -> code.runBy(entry));
  }

  /**
   * Only the loops of a hot spot, as one function. Other code that is inlined beside them cannot be
   * taken for its own.
   */
  static CodeChanges of(HotSpot spot, TimeBreakdown time) {
    MachineCode base = time.base().probe().code(symbols(spot, time.base()));
    MachineCode head = time.head().probe().code(symbols(spot, time.head()));
    MatchedNames name = new MatchedNames(List.of(spot.function()), List.of(spot.function()));
    return new CodeChanges(
        base,
        head,
        CodeChanges::noText,
        code ->
            List.of(
                new FunctionChange(
                    name, hotLoops(base, spot, time.base()), hotLoops(head, spot, time.head()))));
  }

  static Set<String> symbols(HotSpot spot, TimeBreakdown.Side side) {
    return spot.framesIn(side)
        .filter(Frame::isOwn)
        .map(Frame::symbol)
        .collect(toCollection(TreeSet::new));
  }

  private static List<Routine> hotLoops(MachineCode code, HotSpot spot, TimeBreakdown.Side side) {
    Set<String> places = spot.framesIn(side).map(Frame::place).collect(toSet());
    return code.routines().values().stream().map(routine -> routine.loopsAt(places)).toList();
  }

  private static TextDiff noText() {
    return TextDiff.of(List.of(), List.of(), line -> line);
  }

  private List<FunctionChange> runBy(String entry) {
    return rejoined(match(runBy(entry, base), runBy(entry, head)));
  }

  /** Where nothing is named for the entry point, as under XLA, all the code is its own. */
  private static Map<String, Routine> runBy(String entry, MachineCode code) {
    Map<String, Routine> reached = code.reachedFrom(name -> FunctionNames.starts(entry, name));
    if (reached.containsKey("futhark_entry_" + entry)) {
      return Maps.filterKeys(reached, name -> FUTHARK_WORK.matcher(name).matches());
    }
    return reached.isEmpty() ? code.routines() : reached;
  }

  private List<FunctionChange> match(Map<String, Routine> before, Map<String, Routine> after) {
    return MatchedNames.match(before.keySet(), after.keySet()).stream()
        .map(
            names ->
                new FunctionChange(
                    names,
                    names.base().stream().map(before::get).toList(),
                    names.head().stream().map(after::get).toList()))
        .toList();
  }

  /**
   * A C function that only one build inlines into the code that calls it is compared together with
   * that code.
   */
  private List<FunctionChange> rejoined(List<FunctionChange> functions) {
    List<FunctionChange> joined = new ArrayList<>(functions);
    for (FunctionChange caller : functions) {
      List<String> inlined =
          FunctionNames.isWrapper(caller.names().name()) ? inlinedInto(caller) : List.of();
      functions.stream()
          .filter(
              one ->
                  (one.base().isEmpty() || one.head().isEmpty())
                      && inlined.contains(one.names().name()))
          .findFirst()
          .ifPresent(
              callee -> {
                joined.removeAll(List.of(caller, callee));
                joined.add(caller.plus(callee));
              });
    }
    return joined;
  }

  /** False if a side has only the source that another compiler is given, or only LLVM IR. */
  boolean isMachineCode() {
    return !base.routines().isEmpty() && !head.routines().isEmpty();
  }

  /** The functions that the entry point runs. */
  List<FunctionChange> run() {
    return isMachineCode() ? run : List.of();
  }

  List<FunctionChange> all() {
    return isMachineCode() ? all.get() : List.of();
  }

  /** Their names, and those of the functions that were inlined into them. */
  Set<String> functions() {
    return run().stream()
        .flatMap(
            function ->
                Streams.concat(
                    function.names().base().stream(),
                    function.names().head().stream(),
                    inlinedInto(function).stream()))
        .collect(toSet());
  }

  /** All the files as text. */
  TextDiff text() {
    return text.get();
  }

  boolean isSame() {
    return isMachineCode() ? run.stream().noneMatch(FunctionChange::differs) : text().isEmpty();
  }

  long otherFunctionsThatDiffer() {
    return all().stream().filter(FunctionChange::differs).count();
  }

  /** If a C function was inlined into its wrapper, the wrapper takes the function's name. */
  String nameOf(FunctionChange function) {
    String name = function.names().name();
    List<String> inlined = FunctionNames.isWrapper(name) ? inlinedInto(function) : List.of();
    return readable(inlined.isEmpty() ? name : inlined.get(0));
  }

  String readable(String symbol) {
    return FunctionNames.plain(head.readable(base.readable(symbol)));
  }

  /** The functions that have loops from the same lines of source, those with most first. */
  private List<String> inlinedInto(FunctionChange function) {
    return Stream.concat(sharingLoops(function.head(), head), sharingLoops(function.base(), base))
        .toList();
  }

  private static Stream<String> sharingLoops(List<Routine> routines, MachineCode code) {
    Set<String> lines = routines.stream().flatMap(CodeChanges::loopLines).collect(toSet());
    Map<String, Long> shared =
        lines.isEmpty()
            ? Map.of()
            : Maps.toMap(
                code.routines().keySet(),
                name ->
                    loopLines(requireNonNull(code.routines().get(name)))
                        .filter(lines::contains)
                        .count());
    return shared.entrySet().stream()
        .filter(one -> one.getValue() > 0 && !FunctionNames.isWrapper(one.getKey()))
        .sorted(Map.Entry.<String, Long>comparingByValue().reversed())
        .map(Map.Entry::getKey);
  }

  private static Stream<String> loopLines(Routine routine) {
    return routine.inLoops().map(Instruction::source).filter(line -> !line.isEmpty()).distinct();
  }
}
