package dev.benchline.runner.server;

import static org.assertj.core.api.Assertions.assertThat;

import dev.benchline.core.result.Unit;
import dev.benchline.runner.BenchmarkFailure;
import dev.benchline.runner.build.Build;
import java.util.List;
import org.junit.jupiter.api.Test;

class ServerReportTest {
  @Test
  void bothGenerationsOfTheReportGiveTheSamePeaks() throws BenchmarkFailure {
    ServerReport text =
        ServerReport.parse(
            List.of("Peak memory usage for space 'device': 4044 bytes.", "0 operations"));
    ServerReport json =
        ServerReport.parse(List.of("{\"memory\":{\"space 'device'\": 4044},\"events\":[]}"));

    assertThat(text.figures())
        .isEqualTo(json.figures())
        .containsExactly(new Build.Figure("memory.device", Unit.BYTES, 4044));
  }
}
