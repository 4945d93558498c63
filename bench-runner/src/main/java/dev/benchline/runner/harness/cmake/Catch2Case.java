package dev.benchline.runner.harness.cmake;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import com.google.common.collect.Collections2;
import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multimaps;
import com.google.common.collect.Multiset;
import dev.benchline.core.code.Loop;
import dev.benchline.core.result.Measurement;
import dev.benchline.core.result.Series;
import dev.benchline.core.store.Workspace;
import dev.benchline.runner.BenchmarkFailure;
import dev.benchline.runner.backend.Command;
import dev.benchline.runner.harness.BenchmarkSet;
import dev.benchline.runner.harness.EarlyExit;
import dev.benchline.runner.harness.HarnessSide;
import dev.benchline.runner.harness.Round;
import dev.benchline.runner.harness.Shim;
import dev.benchline.runner.harness.ShortLoops;
import dev.benchline.runner.harness.SourceSearch;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.TreeSet;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.xml.parsers.DocumentBuilder;
import javax.xml.parsers.DocumentBuilderFactory;
import javax.xml.parsers.ParserConfigurationException;
import org.w3c.dom.Element;
import org.w3c.dom.NodeList;
import org.xml.sax.SAXException;
import org.xml.sax.helpers.DefaultHandler;

/**
 * One test case of Catch2, version 2 or 3. Its benchmarks cannot be run apart. The test case is
 * their dataset.
 */
record Catch2Case(String name, Command executable) implements BenchmarkSet {

  private static final double WARM_UP_NANOS = 2e6;
  private static final Pattern LISTED_BY_VERSION_2 = Pattern.compile("(?m)^(.*)\t@(.*):(\\d+)$");

  private record TestCase(String name, Path file, int line) {}

  /** {@code sampleNanos} is the time of one of Catch2's own samples. */
  private record Result(double nanos, double sampleNanos) {}

  /**
   * The test cases whose source has benchmarks. If a file's helper functions have some, all its
   * test cases count.
   */
  static List<BenchmarkSet> allOf(String target, Command executable, HarnessSide side)
      throws BenchmarkFailure {
    Command withFastClock = Shim.preloaded(Catch2Case.class, "catch2_clock.c", executable, side);
    List<BenchmarkSet> cases = new ArrayList<>();
    for (Map.Entry<Path, Collection<TestCase>> file :
        Multimaps.index(testCases(target, executable, side), TestCase::file).asMap().entrySet()) {
      List<String> lines = SourceSearch.text(file.getKey()).lines().toList();
      NavigableSet<Integer> starts =
          new TreeSet<>(Collections2.transform(file.getValue(), TestCase::line));
      BiFunction<Integer, Integer, String> text =
          (from, to) -> lines.stream().limit(to - 1L).skip(from - 1L).collect(joining("\n"));
      Function<TestCase, String> textOf =
          test ->
              text.apply(test.line, requireNonNullElse(starts.higher(test.line), lines.size() + 1));
      Predicate<String> hasBenchmarks = CmakeHarness.CATCH2.content().asPredicate();
      boolean hasHelpers = hasBenchmarks.test(text.apply(1, starts.first()));
      file.getValue().stream()
          .filter(test -> hasHelpers || hasBenchmarks.test(textOf.apply(test)))
          .forEach(test -> cases.add(new Catch2Case(test.name, withFastClock)));
    }
    return cases;
  }

  /** Version 2 cannot list in XML, and its exit status is the number of test cases. */
  private static List<TestCase> testCases(String target, Command executable, HarnessSide side)
      throws BenchmarkFailure {
    Path listing = side.buildFolder().resolve(target + ".listing");
    try {
      if (side.tools()
          .observe(executable.then(List.of("--help")))
          .contains("--list-test-names-only")) {
        String names =
            side.ask(
                executable
                    .then(List.of("--list-test-names-only", "--verbosity", "high", "*,[.]"))
                    .under(List.of("sh", "-c", "\"$@\" || true", "sh")));
        return LISTED_BY_VERSION_2
            .matcher(names)
            .results()
            .map(
                line ->
                    new TestCase(
                        line.group(1).replaceFirst("^\"(#.*)\"$", "$1"),
                        side.buildFolder().resolve(line.group(2)),
                        Integer.parseInt(line.group(3))))
            .toList();
      }
      side.ask(
          executable.then(
              List.of("--list-tests", "--reporter", "xml", "--out", listing.toString(), "*,[.]")));
      return elements(parse(listing), "TestCase")
          .map(
              test ->
                  new TestCase(
                      textOf(test, "Name"),
                      side.buildFolder().resolve(textOf(test, "File")),
                      Integer.parseInt(textOf(test, "Line"))))
          .toList();
    } finally {
      Workspace.delete(listing);
    }
  }

  @Override
  public boolean sharesProcess() {
    return true;
  }

  @Override
  public List<Series> list(Round round) throws BenchmarkFailure {
    return run(1, round).keySet().stream()
        .map(benchmark -> BenchmarkSet.series(benchmark, name))
        .toList();
  }

  /** Gives the number of Catch2's samples. */
  @Override
  public long calibrate(Series benchmark, Round round) throws BenchmarkFailure {
    double slowest =
        run(1, round).values().stream().mapToDouble(Result::sampleNanos).max().orElse(1);
    return ShortLoops.lengthFor(
        (long) Math.ceil(ShortLoops.SHORT_NANOS / Math.max(slowest, 1000)),
        samples ->
            Optional.ofNullable(run(samples, round).get(benchmark.benchmark()))
                .map(Result::nanos)
                .orElse(0.0));
  }

  @Override
  public List<Measurement> sample(Series benchmark, long iterations, Round round)
      throws BenchmarkFailure {
    return Stream.ofNullable(
            round
                .<Map<String, Result>>once(this, () -> run(iterations, round))
                .get(benchmark.benchmark()))
        .map(result -> BenchmarkSet.timing(benchmark, result.nanos))
        .toList();
  }

  /**
   * The test case's other benchmarks take as many samples, so the count also bounds their total
   * time.
   */
  @Override
  public Loop loop(Series benchmark, Duration time, double iterationNanos, Round round)
      throws BenchmarkFailure {
    Map<String, Result> first = run(1, round);
    double each =
        Math.max(
            first.values().stream().mapToDouble(Result::sampleNanos).sum() / 4,
            Optional.ofNullable(first.get(benchmark.benchmark()))
                .map(Result::sampleNanos)
                .orElse(0.0));
    long samples = (long) Math.ceil(time.toNanos() / Math.max(each, 1000));
    double[] loops =
        run(samples, round).entrySet().stream()
            .dropWhile(one -> !one.getKey().equals(benchmark.benchmark()))
            .mapToDouble(one -> samples * one.getValue().sampleNanos)
            .toArray();
    return new Loop(
        Arrays.stream(loops).limit(1).sum(),
        Arrays.stream(loops).skip(1).map(nanos -> nanos + WARM_UP_NANOS).sum());
  }

  private Map<String, Result> run(long samples, Round round) throws BenchmarkFailure {
    Path output = round.newPath("results.xml");
    try {
      round.run(
          executable.then(
              List.of(
                  name.replaceAll("[\\\\,\\[\\]*\"~]|^-", "\\\\$0"),
                  "--benchmark-samples",
                  Long.toString(samples),
                  "--benchmark-no-analysis",
                  "--benchmark-warmup-time",
                  "1",
                  "--reporter",
                  "xml",
                  "--out",
                  output.toString())));
    } catch (BenchmarkFailure e) {
      throw new BenchmarkFailure(
          e.outcome().cause(), (e.outcome().message() + "\n" + failureMessages(output)).strip());
    }
    Map<String, Result> results = new LinkedHashMap<>();
    Multiset<String> seen = HashMultiset.create();
    Element report = parse(output);
    if (elements(report, "OverallResult").findAny().isEmpty()) {
      throw EarlyExit.before("Catch2 finished the test case");
    }
    for (Element benchmark : elements(report, "BenchmarkResults").toList()) {
      String given = benchmark.getAttribute("name");
      // Sections and generators run one benchmark several times, with other data.
      int earlier = seen.add(given, 1);
      elements(benchmark, "mean")
          .map(mean -> Double.parseDouble(mean.getAttribute("value")))
          .forEach(
              nanos ->
                  results.put(
                      earlier == 0 ? given : given + " #" + (earlier + 1),
                      new Result(
                          nanos,
                          nanos * Double.parseDouble(benchmark.getAttribute("iterations")))));
    }
    return results;
  }

  /** The report may be cut short, so it is not parsed. */
  private static String failureMessages(Path report) {
    return Pattern.compile(
            "(?s)<(Original|Expanded|Exception|FatalErrorCondition|Failure)\\b[^>]*>(.*?)</\\1>|<failed message=\"(.*?)\"")
        .matcher(SourceSearch.text(report))
        .results()
        .limit(10)
        .map(
            found ->
                requireNonNullElse(found.group(2), found.group(3))
                    .strip()
                    .replace("&lt;", "<")
                    .replace("&gt;", ">")
                    .replace("&amp;", "&"))
        .collect(joining("\n"));
  }

  private static Element parse(Path file) throws BenchmarkFailure {
    try {
      DocumentBuilderFactory factory = DocumentBuilderFactory.newInstance();
      factory.setFeature("http://apache.org/xml/features/disallow-doctype-decl", true);
      DocumentBuilder builder = factory.newDocumentBuilder();
      // Without a handler, the parser also prints its errors.
      builder.setErrorHandler(new DefaultHandler());
      return builder.parse(file.toFile()).getDocumentElement();
    } catch (IOException | SAXException e) {
      throw EarlyExit.before("Catch2 wrote a whole report (" + e.getMessage() + ")");
    } catch (ParserConfigurationException e) {
      throw new IllegalStateException(e);
    }
  }

  private static Stream<Element> elements(Element parent, String tag) {
    NodeList all = parent.getElementsByTagName(tag);
    return IntStream.range(0, all.getLength()).mapToObj(i -> (Element) all.item(i));
  }

  private static String textOf(Element parent, String tag) {
    return elements(parent, tag).map(Element::getTextContent).findFirst().orElse("").strip();
  }
}
