package dev.benchline.core;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.io.CharStreams;
import dev.benchline.core.plugin.InputFile;
import dev.benchline.core.suite.SourceText;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.Reader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.zip.GZIPOutputStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TextTest {
  @ParameterizedTest
  @ValueSource(strings = {"UTF-8", "UTF-16", "x-UTF-16LE-BOM", "windows-1252"})
  void shortAndLongFilesAreReadPlainOrPacked(String charset, @TempDir Path folder)
      throws IOException {
    for (String text : List.of("", "Größe", "the time of a pass\n".repeat(5000) + "5 µs – 3 €\n")) {
      Path plain = Files.write(folder.resolve("plain"), text.getBytes(charset));
      Path packed = folder.resolve("packed");
      try (OutputStream out = new GZIPOutputStream(Files.newOutputStream(packed))) {
        Files.copy(plain, out);
      }

      assertThat(SourceText.read(plain)).isEqualTo(text);
      for (Path file : List.of(plain, packed)) {
        try (Reader reader = new InputFile(file).text()) {
          assertThat(CharStreams.toString(reader)).isEqualTo(text);
        }
      }
    }
  }

  @Property(seed = "1")
  void utf8SurvivesTheEndOfABuffer(
      @ForAll @IntRange(min = 8100, max = 8200) int padding, @ForAll String end)
      throws IOException {
    String text = "x".repeat(padding) + "😀" + end;

    Reader reader = Text.reader(new ByteArrayInputStream(text.getBytes(UTF_8)));

    assertThat(CharStreams.toString(reader)).isEqualTo(text);
  }
}
