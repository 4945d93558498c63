package dev.benchline.core.tool.catch2;

import com.google.common.base.Strings;
import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import com.google.common.primitives.Doubles;
import dev.benchline.core.BenchlineException;
import dev.benchline.core.importer.ImportedRun;
import dev.benchline.core.importer.Scale;
import dev.benchline.core.plugin.Format;
import dev.benchline.core.plugin.InputFile;
import dev.benchline.core.result.Outcome;
import dev.benchline.core.result.Run;
import dev.benchline.core.result.Series;
import java.io.IOException;
import java.io.Reader;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import javax.xml.stream.XMLInputFactory;
import javax.xml.stream.XMLStreamConstants;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamReader;

/** Reads the XML report of Catch2, version 2 or 3. The test case is the dataset. */
public final class Catch2Results implements Format<List<Run>> {
  public static final String NAME = "catch2";
  private static final Pattern ROOT = Pattern.compile("<Catch(2TestRun)?[ >]");

  @Override
  public boolean recognises(InputFile file) {
    return ROOT.matcher(file.beginning(1 << 12)).find();
  }

  @Override
  public List<Run> read(InputFile file) {
    XMLInputFactory factory = XMLInputFactory.newDefaultFactory();
    factory.setProperty(XMLInputFactory.SUPPORT_DTD, false);
    Reading reading = new Reading(new ImportedRun(file, NAME));
    try (Reader text = file.text()) {
      for (XMLStreamReader xml = factory.createXMLStreamReader(text); xml.hasNext(); ) {
        if (xml.next() == XMLStreamConstants.START_ELEMENT) {
          reading.take(xml);
        }
      }
    } catch (XMLStreamException e) {
      throw new BenchlineException(
          file.path()
              + ": the report is cut short, or other output is mixed in; have Catch2 write it with --out FILE\n"
              + e.getMessage(),
          e);
    } catch (IOException e) {
      throw BenchlineException.about(file.path(), e);
    }
    return reading.figures.asOneRun();
  }

  private static final class Reading {
    final ImportedRun figures;
    private final Multiset<String> names = HashMultiset.create();
    private final Map<String, Map<String, Double>> benchmarks = new LinkedHashMap<>();
    private Map<String, Double> statistics = new HashMap<>();
    private String testCase = "";
    private String complaint = "";

    Reading(ImportedRun figures) {
      this.figures = figures;
    }

    void take(XMLStreamReader xml) throws XMLStreamException {
      switch (xml.getLocalName()) {
        case "TestCase" -> testCase = attribute(xml, "name");
        case "BenchmarkResults" -> {
          String name = attribute(xml, "name");
          // Sections and generators run one benchmark several times, with other data.
          int earlier = names.add(name, 1);
          statistics = new HashMap<>(Map.of("count", number(xml, "samples")));
          benchmarks.put(earlier == 0 ? name : name + " #" + (earlier + 1), statistics);
        }
        case "mean" -> statistics.put("mean", number(xml, "value"));
        case "standardDeviation" -> statistics.put("stddev", number(xml, "value"));
        case "failed" -> complaint = attribute(xml, "message");
        case "Original", "Exception", "FatalErrorCondition", "Failure" ->
            complaint = xml.getElementText();
        case "OverallResult" -> endTestCase(attribute(xml, "success").equals("true"));
        default -> {}
      }
    }

    /** A failed check spoils the timings of its test case. */
    private void endTestCase(boolean passed) {
      if (!passed && benchmarks.isEmpty()) {
        benchmarks.put("(test case)", Map.of());
      }
      benchmarks.forEach(
          (name, own) -> {
            Series series = ImportedRun.series(name, testCase, Series.TIME);
            // Version 2 passes a test case whose benchmark threw.
            if (passed && own.containsKey("mean")) {
              figures.summary(series, Scale.NANOSECONDS, own);
            } else {
              figures.fail(series, Outcome.Cause.ERROR, complaint);
            }
          });
      benchmarks.clear();
      names.clear();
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
