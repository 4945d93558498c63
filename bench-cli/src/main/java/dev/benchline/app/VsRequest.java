package dev.benchline.app;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.benchline.core.BenchlineException;
import dev.benchline.core.Internal;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The commands that {@link Benchline#vs} compares. The first is the base. */
public final class VsRequest {
  final List<String> commands;
  final Map<String, List<String>> parameters = new LinkedHashMap<>();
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
  boolean ignoreFailure;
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

  /** What reports call the commands, in their order. By default each is its own name. */
  @CanIgnoreReturnValue
  public VsRequest names(List<String> value) {
    names = value;
    return this;
  }

  /** How often each command runs untimed first. */
  @CanIgnoreReturnValue
  public VsRequest warmups(int value) {
    warmups = value;
    return this;
  }

  /**
   * A shell command that runs before a command's runs. If the commands have different ones, it runs
   * at each change of side.
   */
  @CanIgnoreReturnValue
  public VsRequest setup(String value) {
    setup = value;
    return this;
  }

  /** The same, for after those runs. */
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
    ignoreFailure = value;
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
