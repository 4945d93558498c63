package dev.benchline.cli;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.benchline.core.Fixtures;
import dev.benchline.core.pass.PassFixtures;
import java.io.IOException;
import java.nio.file.Path;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The HTML reports in Chromium. */
class ReportPagesIT {
  @TempDir static Path folder;
  @AutoClose private static Browser browser;

  @BeforeAll
  static void openBrowser() {
    browser = new Browser(folder);
  }

  private static void open(String command, String page) throws IOException {
    new Cli(folder).run(0, command + " --output " + page);
    browser.open(folder.toUri().toString(), page);
  }

  @Test
  void aProfileHoldsEveryKernelAndItsWholeName() throws IOException {
    String longName = "kernel_0_" + "with_a_long_name_".repeat(8) + "and_an_end";
    Fixtures.write(
        folder.resolve("trace.json"),
        IntStream.range(0, 70)
            .mapToObj(
                i ->
                    "{\"ph\": \"X\", \"cat\": \"kernel\", \"name\": \"%s\", \"pid\": 0, \"tid\": 7, \"ts\": %d, \"dur\": %d}"
                        .formatted(i == 0 ? longName : "k" + i, i * 10_000, 1 + 30 * i))
            .collect(joining(",", "{\"traceEvents\": [", "]}")));
    open("profile trace.json --top 10", "profile.html");
    assertThat(browser.texts("tbody tr")).hasSize(10);

    browser.type(".tools input", "and_an_end");
    browser.click("td summary");
    assertThat(browser.texts("td code")).containsExactly(longName);

    browser.reload();
    browser.click("th:nth-child(3) button");
    assertThat(browser.texts("td.name")).hasSize(70).startsWith("k69", "k68");
    browser.click("th:nth-child(3) button");
    assertThat(browser.texts("td.name")).endsWith("k68", "k69");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void noColumnIsOffTheScreen(boolean onPhone) throws IOException {
    browser.imitateDarkPhone(onPhone);
    try {
      open(
          "show "
              + Fixtures.CHECKOUT.resolve(
                  "bench-compare/src/test/fixtures/stores/1/comparisons/20261226-072638-8b18e237.json"),
          "ab.html");
      assertThat(browser.text("td")).contains("matmul.c", "regressed");
      assertThat(
              browser.evaluate(
                  "[...document.querySelectorAll('td')].every(cell => cell.getBoundingClientRect().right <= innerWidth)"))
          .isEqualTo(true);
    } finally {
      browser.imitateDarkPhone(false);
    }
  }

  @Test
  void thePassViewerSearchesEveryFunctionAndBackRestoresAChoice() throws IOException {
    PassFixtures.unpacked("dumps/llvm14", folder);
    open("passes show llvm14/base.log", "passes.html");
    String busiest = browser.text("#heading");
    String diff = browser.text("#diff");
    assertThat(busiest).startsWith("LoopUnrollPass in sumsq");

    browser.type("#filter", "sroa");
    assertThat((Long) browser.evaluate("document.getElementById('pass').length")).isGreaterThan(1);
    browser.click("#pass option:not(:checked)");
    String chosen = browser.text("#heading");
    assertThat(chosen).startsWith("SROAPass");
    String address = browser.address();

    browser.back();
    browser.back();
    assertThat(browser.text("#heading")).isEqualTo(busiest);
    assertThat(browser.text("#diff")).isEqualTo(diff);
    browser.open(folder.toUri().toString(), address);
    assertThat(browser.text("#heading")).isEqualTo(chosen);
  }
}
