package dev.benchline.core.tool.catch2;

import com.google.common.base.Strings;
import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import com.google.common.primitives.Doubles;
import dev.benchline.core.BenchlineException;
import dev.benchline.core.Internal;
import dev.benchline.core.importer.ImportedRun;
import dev.benchline.core.importer.Namesakes;
import dev.benchline.core.plugin.InputFile;
import dev.benchline.core.result.Series;
import java.io.IOException;
import java.io.Reader;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import javax.xml.stream.XMLInputFactory;
import javax.xml.stream.XMLStreamConstants;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamReader;

/**
 * The XML report of Catch2, version 2 or 3, as far as it goes.
 *
 * @param cases the test cases that ran to their end
 * @param damage why the rest could not be read; empty if it is whole
 */
@Internal
public record Catch2Report(List<TestCase> cases, String damage) {
  /** {@code complaint} is what its latest failure said. */
  public record TestCase(String name, boolean passed, String complaint, List<Timing> timings) {}

  /**
   * One benchmark. Its dataset is the test case with its sections, as in "sorting/small".
   *
   * @param namesakes how many of the test case have this name and these sections
   * @param statistics has no mean if it failed
   */
  public record Timing(
      Series series, int namesakes, double iterations, Map<String, Double> statistics) {}

  public static Catch2Report read(InputFile file) {
    XMLInputFactory factory = XMLInputFactory.newDefaultFactory();
    factory.setProperty(XMLInputFactory.SUPPORT_DTD, false);
    Reading reading = new Reading();
    try (Reader text = file.text()) {
      for (XMLStreamReader xml = factory.createXMLStreamReader(text); xml.hasNext(); ) {
        switch (xml.next()) {
          case XMLStreamConstants.START_ELEMENT -> reading.start(xml);
          case XMLStreamConstants.END_ELEMENT -> reading.end(xml);
          default -> {}
        }
      }
    } catch (XMLStreamException e) {
      return new Catch2Report(reading.cases, String.valueOf(e.getMessage()));
    } catch (IOException e) {
      throw BenchlineException.about(file.path(), e);
    }
    return new Catch2Report(reading.cases, "");
  }

  private static final class Reading {
    final List<TestCase> cases = new ArrayList<>();
    private final Deque<String> sections = new ArrayDeque<>();
    private final List<Timing> timings = new ArrayList<>();
    private Map<String, Double> statistics = new HashMap<>();
    private String testCase = "";
    private String complaint = "";

    void start(XMLStreamReader xml) throws XMLStreamException {
      switch (xml.getLocalName()) {
        case "TestCase" -> testCase = attribute(xml, "name");
        case "Section" -> sections.addLast("/" + attribute(xml, "name"));
        case "BenchmarkResults" -> {
          statistics = new HashMap<>(Map.of("count", number(xml, "samples")));
          Series series =
              ImportedRun.series(
                  attribute(xml, "name"), testCase + String.join("", sections), Series.TIME);
          timings.add(new Timing(series, 1, number(xml, "iterations"), statistics));
        }
        case "mean" -> statistics.put("mean", number(xml, "value"));
        case "standardDeviation" -> statistics.put("stddev", number(xml, "value"));
        case "failed" -> complaint = attribute(xml, "message");
        case "Original", "Exception", "FatalErrorCondition", "Failure" ->
            complaint = xml.getElementText().strip();
        case "Expanded" -> complaint += "\n" + xml.getElementText().strip();
        case "OverallResult" -> endTestCase(attribute(xml, "success").equals("true"));
        default -> {}
      }
    }

    void end(XMLStreamReader xml) {
      if (xml.getLocalName().equals("Section")) {
        sections.pollLast();
      }
    }

    /** A generator runs one benchmark several times, with other data. */
    private void endTestCase(boolean passed) {
      List<Series> given = timings.stream().map(Timing::series).toList();
      Multiset<Series> counts = HashMultiset.create(given);
      List<Series> names = Namesakes.numbered(given);
      cases.add(
          new TestCase(
              testCase,
              passed,
              complaint,
              IntStream.range(0, timings.size())
                  .mapToObj(
                      i ->
                          new Timing(
                              names.get(i),
                              counts.count(given.get(i)),
                              timings.get(i).iterations,
                              timings.get(i).statistics))
                  .toList()));
      timings.clear();
      sections.clear();
      complaint = "";
    }

    private static String attribute(XMLStreamReader xml, String name) {
      return Strings.nullToEmpty(xml.getAttributeValue(null, name));
    }

    private static double number(XMLStreamReader xml, String name) {
      return Objects.requireNonNullElse(Doubles.tryParse(attribute(xml, name)), Double.NaN);
    }
  }
}
