package dev.benchline.cli;

import static java.util.stream.Collectors.toSet;

import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Lists;
import dev.benchline.app.VsRequest;
import dev.benchline.compare.ab.AbResult;
import dev.benchline.compare.verdict.Verdict;
import dev.benchline.core.BenchlineException;
import dev.benchline.runner.source.NamedFiles;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.Stack;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@CommandLine.Command(
    name = "vs",
    header = "Compare commands in alternation. The first is the base.",
    description = "A shell is used only if a command needs one, and then for both sides.",
    footer = {
      "",
      "Example:",
      "  benchline vs 'gzip -1 -c big.txt' 'gzip -9 -c big.txt'",
      "  benchline vs -L level 1,6,9 'gzip -{level} -c big.txt'"
    })
final class VsCommand implements Action {
  private static final ImmutableSet<String> NOT_REPEATED =
      ImmutableSet.of(
          "--budget",
          "--save",
          "--format",
          "--output",
          "--fail-on",
          "--parameter-list",
          "--parameter-scan");
  private static final String ANY_FAILURE = "all-non-zero";
  private static final int MOST_VALUES = 10_000;

  @Parameters(arity = "1..*", paramLabel = "COMMAND", description = "Each in quotes.")
  List<String> commands;

  @Option(
      names = {"-w", "--warmup"},
      paramLabel = "N",
      converter = FlagValues.NotNegative.class,
      description = "Run a command this often, untimed, before each block of its runs.")
  int warmups;

  @Option(
      names = {"-s", "--setup"},
      paramLabel = "COMMAND",
      description = "Run this before each block of a command's runs.")
  String setup = "";

  @Option(
      names = {"-p", "--prepare"},
      paramLabel = "COMMAND",
      description = "Run this before every run. Give it once, or once for each command.")
  List<String> prepare = new ArrayList<>();

  @Option(
      names = {"-C", "--conclude"},
      paramLabel = "COMMAND",
      description = "Likewise, after every run.")
  List<String> conclude = new ArrayList<>();

  @Option(
      names = {"-c", "--cleanup"},
      paramLabel = "COMMAND",
      description = "Run this after each block, whatever has happened.")
  String cleanup = "";

  @Option(
      names = {"-L", "--parameter-list"},
      paramLabel = "NAME VALUES",
      arity = "2",
      hideParamSyntax = true,
      description = "Replace {NAME} with each of these values, which commas separate.")
  List<String> lists = new ArrayList<>();

  @Option(
      names = {"-P", "--parameter-scan"},
      paramLabel = "NAME MIN MAX",
      arity = "3",
      hideParamSyntax = true,
      description = "Replace {NAME} with each number from MIN to MAX.")
  List<String> scans = new ArrayList<>();

  @Option(
      names = {"-D", "--parameter-step-size"},
      paramLabel = "STEP",
      description = "The step of those numbers. Default: 1.")
  BigDecimal step = BigDecimal.ONE;

  @Option(
      names = {"-n", "--command-name"},
      paramLabel = "NAME",
      description = "What to call a command. Give it once for each.")
  List<String> names = new ArrayList<>();

  @Option(
      names = {"-S", "--shell"},
      paramLabel = "SHELL",
      description = "Run every command in this shell; none for no shell.")
  @Nullable String shell;

  @Option(names = "-N", description = "The same as --shell none.")
  boolean noShell;

  @Option(
      names = "--input",
      paramLabel = "FILE",
      description = "The standard input of every run. Default: none.")
  @Nullable String input;

  @Option(
      names = "--command-output",
      paramLabel = "WHERE",
      description =
          "Where the commands' output goes: pipe, null, inherit or a file. Default: pipe.")
  String commandOutput = "pipe";

  @Option(names = "--show-output", description = "The same as --command-output inherit.")
  boolean showOutput;

  @Option(
      names = {"-i", "--ignore-failure"},
      arity = "0..1",
      paramLabel = "STATUSES",
      preprocessor = ValueAfterEqualsSign.class,
      description = "Time a command even if it fails; with =1,2 only for those exit statuses.")
  @Nullable String ignoredStatuses;

  @Option(
      names = "--reference",
      paramLabel = "COMMAND",
      description = "The base, in place of the first command.")
  @Nullable String reference;

  @Option(names = "--reference-name", paramLabel = "NAME", description = "What to call it.")
  @Nullable String referenceName;

  @Option(
      names = {"-r", "--runs", "-m", "--min-runs", "-M", "--max-runs"},
      hidden = true)
  @Nullable String runs;

  @Option(
      names = "--timeout",
      paramLabel = "SECONDS",
      description = "For one run; 0 for none. Default: 3600.")
  Duration timeout = Duration.ofHours(1);

  @Option(
      names = "--budget",
      paramLabel = "SECONDS",
      description = "The most time to spend measuring; what is undecided by then is inconclusive.")
  @Nullable Duration budget;

  @Option(
      names = "--save",
      paramLabel = "FILE",
      description = "Also write the result, with all its pairs, for \"show\".")
  @Nullable Path save;

  @Option(
      names = "--explain",
      description = "Then profile the commands, and say where a slower one spends the extra time.")
  boolean explain;

  @Mixin CounterFlags counterFlags;
  @Mixin GateFlags gateFlags;
  @Mixin ProjectFlags projectFlags;
  @Mixin ReportFlags reportFlags;
  @CommandLine.Spec CommandLine.Model.CommandSpec spec;

  /** As in hyperfine, a word that only follows the option is a command and not its value. */
  static final class ValueAfterEqualsSign implements CommandLine.IParameterPreprocessor {
    @Override
    public boolean preprocess(
        Stack<String> arguments,
        CommandLine.Model.CommandSpec command,
        CommandLine.Model.ArgSpec option,
        Map<String, Object> info) {
      if (!"=".equals(info.get("separator"))) {
        arguments.push(ANY_FAILURE);
      }
      return false;
    }
  }

  @Override
  public int execute(Context context) {
    if (runs != null) {
      throw new BenchlineException(
          "vs runs the commands until it has a verdict, so it takes no number of runs; --budget limits the time");
    } else if (Set.of("null", "pipe", "inherit").contains(String.valueOf(reportFlags.output))
        && reportFlags.output != null) {
      throw new BenchlineException(
          "--output names the file of the report; you may mean --command-output "
              + reportFlags.output);
    }
    context
        .outputFiles()
        .protect(
            () ->
                Stream.concat(
                    withReference().stream()
                        .flatMap(
                            command ->
                                NamedFiles.inScript(command, context.environment().folder())),
                    Stream.ofNullable(input).map(context.environment()::locate)));
    if (!Set.of("null", "pipe", "inherit").contains(commandOutput)) {
      var unused = context.outputFiles().named(Path.of(commandOutput));
    }
    PairedOutput output =
        new PairedOutput(
            context.outputFiles().ifNamed(save), reportFlags.printer(context), gateFlags, context);
    VsRequest request = request();
    return context.cancellably(
        () -> {
          AbResult result = context.benchline().vs(request);
          int exitCode = output.finish(result);
          // Both sides are the user's own commands, so the base's failure is one too.
          return !result.comparisons().head().run().interrupted()
                  && result.comparisons().rows().stream()
                      .anyMatch(row -> row.verdict() == Verdict.FAILED)
              ? ExitCode.BENCHMARK_FAILED
              : exitCode;
        });
  }

  private VsRequest request() {
    VsRequest request =
        new VsRequest(commands.toArray(String[]::new))
            .names(names)
            .reference(reference, referenceName)
            .warmups(warmups)
            .setup(setup)
            .prepare(prepare)
            .conclude(conclude)
            .cleanup(cleanup)
            .shell(noShell ? "none" : shell)
            .input(input)
            .output(showOutput ? "inherit" : commandOutput)
            .explain(explain)
            .counters(counterFlags.counters)
            .budget(budget)
            .timeout(timeout.isNegative() || timeout.isZero() ? Duration.ofDays(36_500) : timeout);
    if (ignoredStatuses != null && Set.of("", ANY_FAILURE).contains(ignoredStatuses)) {
      request.ignoreFailure(true);
    } else if (ignoredStatuses != null) {
      request.ignoreStatuses(statuses(ignoredStatuses));
    }
    List<String> words = new ArrayList<>(new TypedCommand(spec).optionsWithout(NOT_REPEATED));
    for (List<String> list : Lists.partition(lists, 2)) {
      request.parameter(
          list.get(0),
          Splitter.onPattern("(?<!\\\\),")
              .splitToStream(list.get(1))
              .map(value -> value.replace("\\,", ","))
              .toList());
      words.add("--parameter-list");
      words.addAll(list);
    }
    for (List<String> scan : Lists.partition(scans, 3)) {
      request.parameter(scan.get(0), numbers(scan.get(1), scan.get(2)));
      words.add("--parameter-scan");
      words.addAll(scan);
    }
    words.addAll(commands);
    return request.commandOptions(words);
  }

  private List<String> withReference() {
    return Stream.concat(Stream.ofNullable(reference), commands.stream()).toList();
  }

  private static Set<Integer> statuses(String list) {
    if (!list.matches("\\s*\\d{1,3}(\\s*,\\s*\\d{1,3})*\\s*")) {
      throw new BenchlineException(
          "--ignore-failure="
              + list
              + ": write exit statuses with commas between them, as in --ignore-failure=1,2");
    }
    return Splitter.on(',')
        .trimResults()
        .splitToStream(list)
        .map(Integer::valueOf)
        .collect(toSet());
  }

  private List<String> numbers(String least, String most) {
    if (!Stream.of(least, most).allMatch(number -> number.matches("-?\\d{1,18}(\\.\\d{1,18})?"))
        || step.signum() <= 0
        || new BigDecimal(least).compareTo(new BigDecimal(most)) > 0) {
      throw new BenchlineException(
          "--parameter-scan takes a name and two numbers, the smaller first, and its step must be above 0");
    }
    return Stream.iterate(
            new BigDecimal(least), number -> number.compareTo(new BigDecimal(most)) <= 0, step::add)
        .limit(MOST_VALUES + 1L)
        .map(BigDecimal::toPlainString)
        .toList();
  }
}
