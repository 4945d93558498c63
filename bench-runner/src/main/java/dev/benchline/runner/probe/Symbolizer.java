package dev.benchline.runner.probe;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import com.google.common.collect.Multimaps;
import dev.benchline.core.code.MachineCode;
import dev.benchline.core.stack.Frame;
import dev.benchline.core.stack.Stacks;
import dev.benchline.runner.BenchmarkFailure;
import dev.benchline.runner.backend.Variant;
import dev.benchline.runner.build.Elf;
import dev.benchline.runner.build.JobContext;
import dev.benchline.runner.profiler.CodeAddress;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Finds the functions and lines of addresses, with binutils. */
final class Symbolizer {

  private static final Pattern LINE = Pattern.compile("(.*):(\\d+)(?: \\(discriminator \\d+\\))?");

  private static final Pattern OF_GLIBC =
      Pattern.compile(
          "^_+(?:GI_+)?(?:libc_|ieee754_)?(\\w+?)(?:_(?:sse|ssse|avx|evex|fma|erms|finite)\\w*)?$");

  private final ProfilingTarget target;
  private final JobContext job;
  private final Map<CodeAddress, List<Frame>> frames = new HashMap<>();
  private final Map<String, CodeAddress> bySymbol = new HashMap<>();

  /** One function at an address, as {@code addr2line} has it. */
  private record Entry(String name, String file, int line) {}

  Symbolizer(ProfilingTarget target, JobContext job) {
    this.target = target;
    this.job = job;
  }

  /** The stacks of addresses have their outermost first. */
  Stacks resolve(Map<List<CodeAddress>, Double> weights) throws BenchmarkFailure {
    learn(
        weights.keySet().stream()
            .flatMap(List::stream)
            .distinct()
            .filter(address -> !frames.containsKey(address))
            .toList());
    Map<List<Frame>, Double> stacks = new LinkedHashMap<>();
    weights.forEach(
        (addresses, weight) ->
            stacks.merge(
                addresses.stream()
                    .flatMap(address -> requireNonNull(frames.get(address)).stream())
                    .toList(),
                weight,
                Double::sum));
    return new Stacks(stacks);
  }

  /** An address in a symbol of the side's own that has been seen. */
  Optional<CodeAddress> addressOf(String symbol) {
    return Optional.ofNullable(bySymbol.get(symbol));
  }

  private void learn(List<CodeAddress> addresses) throws BenchmarkFailure {
    Map<CodeAddress, List<Entry>> entries = new HashMap<>();
    for (Map.Entry<String, Collection<CodeAddress>> module :
        Multimaps.index(addresses, CodeAddress::module).asMap().entrySet()) {
      Path file = Sources.fileOf(module.getKey(), job);
      if (!Sources.isSystem(module.getKey()) && Elf.isElf(file)) {
        entries.putAll(lookUp(target.withDebugInformation(file), List.copyOf(module.getValue())));
      }
    }
    UnaryOperator<String> demangled =
        Demangler.of(
            Stream.concat(
                addresses.stream().map(CodeAddress::symbol),
                entries.values().stream().flatMap(List::stream).map(Entry::name)),
            job);
    for (CodeAddress address : addresses) {
      frames.put(
          address,
          entries.containsKey(address)
              ? ofProgram(address, requireNonNull(entries.get(address)), demangled)
              : List.of(ofLibrary(address, demangled)));
    }
  }

  private List<Frame> ofProgram(
      CodeAddress address, List<Entry> entries, UnaryOperator<String> demangled) {
    if (address.symbol().isEmpty() && entries.get(0).name.equals("??")) {
      return List.of(ofLibrary(address, demangled));
    }
    String symbol = address.symbol().isEmpty() ? entries.get(0).name : address.symbol();
    bySymbol.put(
        MachineCode.nameOf(symbol), new CodeAddress(address.module(), address.value(), symbol));
    boolean hasLines =
        address.isExact()
            && entries.stream().allMatch(entry -> entry.line > 0 || entries.size() > 1);
    return IntStream.range(0, entries.size())
        .mapToObj(
            depth ->
                target
                    .sources()
                    .frame(
                        demangled.apply(depth == 0 ? symbol : entries.get(depth).name),
                        MachineCode.nameOf(symbol),
                        hasLines ? entries.get(depth).file : "",
                        entries.get(depth).line,
                        depth > 0))
        .toList();
  }

  private static Frame ofLibrary(CodeAddress address, UnaryOperator<String> demangled) {
    if (address.module().startsWith("[kernel")) {
      return Frame.KERNEL;
    }
    String name = OF_GLIBC.matcher(demangled.apply(address.symbol())).replaceFirst("$1");
    // In glibc each of these two has a second name.
    return Frame.library(
        name.isEmpty()
            ? "[" + address.module().replaceAll(".*/|[\\[\\]]", "") + "]"
            : name.equals("memmove") ? "memcpy" : name.equals("cfree") ? "free" : name);
  }

  /** For each address, the function that holds it and then those that were inlined there. */
  private Map<CodeAddress, List<Entry>> lookUp(Path file, List<CodeAddress> addresses)
      throws BenchmarkFailure {
    Iterator<String> lines =
        Binutils.ask(
                lineFinder(),
                List.of("-afie", file.toString()),
                Lists.transform(addresses, address -> "0x" + Long.toHexString(address.value())),
                job)
            .iterator();
    Iterator<CodeAddress> next = addresses.iterator();
    Map<CodeAddress, List<Entry>> found = new HashMap<>();
    List<Entry> current = new ArrayList<>();
    while (lines.hasNext()) {
      String name = lines.next();
      if (name.matches("0x\\p{XDigit}+")) {
        current = new ArrayList<>();
        found.put(next.next(), current);
      } else {
        Matcher line = LINE.matcher(lines.next());
        current.add(
            0,
            line.matches() && !line.group(1).equals("??")
                ? new Entry(name, line.group(1), Integer.parseInt(line.group(2)))
                : new Entry(name, "", 0));
      }
    }
    return found;
  }

  /** With DWARF 5, binutils 2.40 names the wrong file for some of gcc's code, and none for Go's. */
  private String lineFinder() {
    return job.find("llvm-addr2line", Variant.PLAIN).isPresent() ? "llvm-addr2line" : "addr2line";
  }
}
