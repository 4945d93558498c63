package dev.benchline.core.tool.perf;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.CharMatcher;
import com.google.common.base.Strings;
import com.google.common.collect.Lists;
import dev.benchline.core.file.TextLines;
import dev.benchline.core.plugin.InputFile;
import dev.benchline.core.profile.Profile;
import dev.benchline.core.profile.ProfileFormat;
import dev.benchline.core.stack.StackTotals;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The text that {@code perf script} prints, with call chains or without. */
public final class PerfScript implements ProfileFormat {
  private static final Pattern HEADER =
      Pattern.compile(
          "(?:^|\\s)(?:-?\\d++/)?(-?\\d{1,9})\\s++(?:\\[\\d++\\]\\s++)?(\\d{1,9})\\.(\\d{1,9}):\\s++(?:(\\d{1,18})\\s++)?(\\S++)(.*)");
  private static final Pattern LOCATION =
      Pattern.compile(
          "\\s*+(\\p{XDigit}{1,16}) (.*?)(?:\\+0x\\p{XDigit}++)?(?: \\(([/\\[].*|inlined)\\))?\\s*+");
  private static final Pattern CLOCK = Pattern.compile("(cpu|task)-clock.*");

  /** {@code address} is an offset into the module's file, where there is a call chain. */
  public record Location(long address, String symbol, String module) {}

  /**
   * A sample, or another record.
   *
   * @param stack the innermost comes first
   * @param rest what follows the name, where that is no location
   */
  public record Event(
      int thread, long nanos, long period, String name, String rest, List<Location> stack) {}

  public static void forEach(InputFile file, Consumer<Event> action) {
    Deque<Event> open = new ArrayDeque<>();
    TextLines.forEach(
        file,
        line -> {
          Matcher header = HEADER.matcher(line);
          if (line.startsWith("\t") && !open.isEmpty()) {
            location(line).ifPresent(open.element().stack::add);
          } else if (!line.startsWith("#") && header.find()) {
            Optional.ofNullable(open.poll()).ifPresent(action);
            open.add(
                new Event(
                    Integer.parseInt(header.group(1)),
                    Long.parseLong(header.group(2) + Strings.padEnd(header.group(3), 9, '0')),
                    Long.parseLong(requireNonNullElse(header.group(4), "0")),
                    CharMatcher.is(':').trimTrailingFrom(header.group(5)),
                    header.group(6).strip(),
                    new ArrayList<>(location(header.group(6)).stream().toList())));
          }
        });
    Optional.ofNullable(open.poll()).ifPresent(action);
  }

  private static Optional<Location> location(String text) {
    Matcher parts = LOCATION.matcher(text);
    return parts.matches()
        ? Optional.of(
            new Location(
                Long.parseUnsignedLong(parts.group(1), 16),
                parts.group(2),
                Strings.nullToEmpty(parts.group(3))))
        : Optional.empty();
  }

  @Override
  public boolean recognises(InputFile file) {
    String start = file.beginning(1 << 16);
    return start
        .lines()
        .filter(line -> !line.isBlank() && !line.startsWith("#"))
        .limit(1)
        .anyMatch(line -> line.length() < 1 << 12 && HEADER.matcher(line).find());
  }

  /** Of several events, the first is read, since their counts cannot be added. */
  @Override
  public Profile read(InputFile file) {
    Map<String, StackTotals> byEvent = new LinkedHashMap<>();
    Set<String> withoutPeriod = new HashSet<>();
    forEach(
        file,
        event -> {
          if (!event.stack.isEmpty()) {
            if (event.period == 0) {
              withoutPeriod.add(event.name);
            }
            byEvent
                .computeIfAbsent(event.name, unused -> new StackTotals())
                .add(
                    Lists.transform(event.stack, PerfScript::name),
                    1,
                    event.period == 0 ? 1_000_000 : event.period);
          }
        });
    String event = byEvent.keySet().stream().findFirst().orElse("");
    Profile.Builder profile = byEvent.getOrDefault(event, new StackTotals()).profile(file);
    if (withoutPeriod.contains(event)) {
      profile.warn(StackTotals.notTimes("samples", "1 ms"));
    } else if (!CLOCK.matcher(event).matches()) {
      profile.warn(StackTotals.notTimes(event, "1 ns"));
    }
    if (byEvent.size() > 1) {
      profile.warn("of its " + byEvent.size() + " events, only " + event + " is read");
    }
    return profile.build();
  }

  private static String name(Location location) {
    return location.symbol.equals("[unknown]") && location.module.startsWith("/")
        ? "[" + location.module.replaceFirst(".*/", "") + "]"
        : location.symbol;
  }
}
