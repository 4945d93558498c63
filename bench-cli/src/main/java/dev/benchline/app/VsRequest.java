package dev.benchline.app;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.benchline.core.BenchlineException;
import dev.benchline.core.Internal;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/** The commands that {@link Benchline#vs} compares. The first is the base. */
public final class VsRequest {
  final List<String> commands;
  final Map<String, List<String>> parameters = new LinkedHashMap<>();
  @Nullable String reference;
  @Nullable String referenceName;
  List<String> commandOptions = List.of();
  List<String> names = List.of();
  int warmups = 0;
  String setup = "";
  String cleanup = "";
  List<String> prepare = List.of();
  List<String> conclude = List.of();
  @Nullable String shell;
  @Nullable String input;
  String output = "pipe";
  IntPredicate ignoredStatuses = status -> false;
  boolean explain;
  boolean counters;
  @Nullable Duration budget;
  Duration timeout = Duration.ofHours(1);

  public VsRequest(String... commands) {
    this.commands = List.of(commands);
  }

  /**
   * Replaces <code>{name}</code> in all commands with each value in turn. Several parameters
   * multiply.
   */
  @CanIgnoreReturnValue
  public VsRequest parameter(String name, List<String> values) {
    if (parameters.put(name, List.copyOf(values)) != null) {
      throw new BenchlineException("the parameter " + name + " is given twice");
    }
    return this;
  }

  /**
   * Makes this command the base of all the others, at every value of the parameters. Its name may
   * be null.
   */
  @CanIgnoreReturnValue
  public VsRequest reference(@Nullable String command, @Nullable String name) {
    reference = command;
    referenceName = name;
    return this;
  }

  /** What reports call the commands, in their order. By default each is its own name. */
  @CanIgnoreReturnValue
  public VsRequest names(List<String> value) {
    names = value;
    return this;
  }

  /** How often a command runs untimed at the start of each block of its runs. */
  @CanIgnoreReturnValue
  public VsRequest warmups(int value) {
    warmups = value;
    return this;
  }

  /** A shell command that runs before each block of a command's runs. */
  @CanIgnoreReturnValue
  public VsRequest setup(String value) {
    setup = value;
    return this;
  }

  /** The same, for after each block. It also runs after a failure or a cancellation. */
  @CanIgnoreReturnValue
  public VsRequest cleanup(String value) {
    cleanup = value;
    return this;
  }

  /** Shell commands that run before every run: one for all the commands, or one for each. */
  @CanIgnoreReturnValue
  public VsRequest prepare(List<String> value) {
    prepare = value;
    return this;
  }

  /** The same, for after every run. */
  @CanIgnoreReturnValue
  public VsRequest conclude(List<String> value) {
    conclude = value;
    return this;
  }

  /**
   * The shell for all commands, or {@code none}. By default {@code sh} is used only where a command
   * needs it.
   */
  @CanIgnoreReturnValue
  public VsRequest shell(@Nullable String value) {
    shell = value;
    return this;
  }

  /** The file that each run reads as its standard input. */
  @CanIgnoreReturnValue
  public VsRequest input(@Nullable String value) {
    input = value;
    return this;
  }

  /** {@code pipe}, {@code null}, {@code inherit} or a file. */
  @CanIgnoreReturnValue
  public VsRequest output(String value) {
    output = value;
    return this;
  }

  @CanIgnoreReturnValue
  public VsRequest ignoreFailure(boolean value) {
    ignoredStatuses = status -> value;
    return this;
  }

  /** Times a command even if it exits with one of these statuses. */
  @CanIgnoreReturnValue
  public VsRequest ignoreStatuses(Set<Integer> statuses) {
    ignoredStatuses = Set.copyOf(statuses)::contains;
    return this;
  }

  /** The most time to spend measuring. */
  @CanIgnoreReturnValue
  public VsRequest budget(@Nullable Duration value) {
    budget = value;
    return this;
  }

  /** Also says why a command is slower. */
  @CanIgnoreReturnValue
  public VsRequest explain(boolean value) {
    explain = value;
    return this;
  }

  /** Also counts instructions, cache misses and branch misses. */
  @CanIgnoreReturnValue
  public VsRequest counters(boolean value) {
    counters = value;
    return this;
  }

  /** The most time for one run. */
  @CanIgnoreReturnValue
  public VsRequest timeout(Duration value) {
    timeout = value;
    return this;
  }

  /** The words that repeat this comparison on the command line. */
  @Internal
  @CanIgnoreReturnValue
  public VsRequest commandOptions(List<String> words) {
    commandOptions = words;
    return this;
  }
}
