import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.inject.AbstractModule;
import com.google.inject.TypeLiteral;
import com.google.inject.multibindings.MapBinder;
import dev.benchline.core.BenchlineException;
import dev.benchline.core.plugin.Format;
import dev.benchline.core.plugin.InputFile;
import dev.benchline.core.result.Measurement;
import dev.benchline.core.result.Outcome;
import dev.benchline.core.result.Run;
import dev.benchline.core.result.Samples;
import dev.benchline.core.result.Series;
import dev.benchline.core.result.Unit;
import dev.benchline.report.Report;
import dev.benchline.report.Reporter;
import dev.benchline.report.Section;
import dev.benchline.runner.backend.Backend;
import dev.benchline.runner.backend.ScriptedBackend;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.NullMarked;

/** Adds a backend for shell scripts, a format for "laps 1000 3000", and a one-line reporter. */
@NullMarked
public final class ExamplePlugin extends AbstractModule {
  @Override
  protected void configure() {
    String server = "exec bash \"$BENCHLINE_ARTIFACT\"";
    MapBinder.newMapBinder(binder(), String.class, Backend.class)
        .addBinding("shell")
        .toInstance(new ScriptedBackend(Set.of("sh"), "#", "", server, "", List.of(), ""));
    MapBinder.newMapBinder(
            binder(), TypeLiteral.get(String.class), new TypeLiteral<Format<List<Run>>>() {})
        .addBinding("laps")
        .toInstance(new Laps());
    MapBinder.newMapBinder(binder(), String.class, Reporter.class)
        .addBinding("headline")
        .toInstance(ExamplePlugin::headline);
  }

  private static void headline(Report report, OutputStream out) throws IOException {
    for (Section section : report.sections()) {
      if (section instanceof Section.Lead lead) {
        out.write((lead.text() + "\n").getBytes(UTF_8));
      }
    }
  }

  private static final class Laps implements Format<List<Run>> {
    @Override
    public boolean recognises(InputFile file) {
      try (InputStream in = file.open()) {
        return new String(in.readNBytes(5), UTF_8).equals("laps ");
      } catch (IOException e) {
        return false;
      }
    }

    @Override
    public List<Run> read(InputFile file) {
      try (InputStream in = file.open()) {
        String[] words = new String(in.readAllBytes(), UTF_8).strip().split("\\s+");
        Samples laps =
            Samples.of(Stream.of(words).skip(1).mapToDouble(Double::parseDouble).toArray());
        Series series = new Series("laps", "", "", "", Series.TIME);
        Outcome outcome = new Outcome.Measured(laps);
        Measurement timing = new Measurement(series, "", Unit.NANOSECONDS, outcome, Map.of());
        return List.of(Run.importedFrom(file, "laps").add(timing).build());
      } catch (IOException | IllegalArgumentException e) {
        throw new BenchlineException(file.path() + ": expected \"laps\" and then nanoseconds", e);
      }
    }
  }
}
