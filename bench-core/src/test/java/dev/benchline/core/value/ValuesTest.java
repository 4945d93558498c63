package dev.benchline.core.value;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.benchline.core.BenchlineException;
import dev.benchline.core.Fixtures;
import dev.benchline.core.plugin.InputFile;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class ValuesTest {
  private static final Path VALUES = Fixtures.FUTHARK.resolve("values");

  @TempDir Path folder;

  private static Value parse(String text) {
    return TextValues.parse(Cursor.of("in", text, 1));
  }

  private Path convert(Path file) throws IOException {
    try (InputStream in = new InputFile(file).open()) {
      BinaryValues.convert(new Cursor("in", in, 1), folder.resolve("binary"));
    }
    return folder.resolve("binary");
  }

  private static String print(Path binary) throws IOException {
    StringBuilder text = new StringBuilder();
    for (StoredValue value : BinaryValues.index(binary).orElseThrow()) {
      text.append(value.load()).append('\n');
    }
    return text.toString();
  }

  private static byte[] random(ValueType type, long seed) throws IOException {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    RandomValues.write(type, seed, out);
    return out.toByteArray();
  }

  @ParameterizedTest
  @EnumSource(ElementType.class)
  void everyTypeIsGeneratedPrintedAndReadAsFutharkDoes(ElementType type) throws IOException {
    Path binary = VALUES.resolve("random-" + type + ".bin");
    Path text = VALUES.resolve("random-" + type + ".txt");

    assertThat(binary).hasBinaryContent(random(new ValueType(type, List.of(4L, 5L)), 1));
    assertThat(text).hasContent(print(binary));
    assertThat(convert(text)).hasSameBinaryContentAs(binary);
  }

  @ParameterizedTest
  @EnumSource(ElementType.class)
  void otherSeedsAndLongArraysEqualTheRealTool(ElementType type) throws IOException {
    byte[] real =
        Fixtures.run(
            folder, new byte[0], "futhark", "dataset", "-b", "--seed=7", "-g", "[70001]" + type);

    assertThat(Arrays.mismatch(random(new ValueType(type, List.of(70_001L)), 7), real))
        .isEqualTo(-1);
  }

  @ParameterizedTest
  @CsvSource({"u16, ' f16'", "u32, ' f32'", "u64, ' f64'"})
  void anyBitsPrintAsTheRealToolPrintsThem(String bits, String asFloat) throws IOException {
    byte[] values = random(new ValueType(ElementType.named(bits).orElseThrow(), List.of(2000L)), 3);
    System.arraycopy(asFloat.getBytes(US_ASCII), 0, values, 3, 4);

    String real = new String(Fixtures.run(folder, values, "futhark", "dataset", "--text"), UTF_8);

    assertThat(print(Files.write(folder.resolve("floats"), values))).isEqualTo(real);
  }

  @ParameterizedTest
  @ValueSource(strings = {"edge.source.txt", "edge.txt.gz", "edge.bin", "edge.bin.gz"})
  void edgeValuesInEveryFormGiveTheSameBytes(String name) throws IOException {
    Path binary = convert(VALUES.resolve(name));

    assertThat(binary).hasSameBinaryContentAs(VALUES.resolve("edge.bin"));
    assertThat(VALUES.resolve("edge.txt")).hasContent(print(binary));
  }

  @Test
  void textAndBinaryMix() throws IOException {
    assertThat(print(convert(VALUES.resolve("mixed.bin"))))
        .isEqualTo("[1i32, 2i32]\n3.5f32\ntrue\n");
  }

  @Test
  void aFileSavedOnWindowsReadsTheSame() throws IOException {
    Path file = Fixtures.write(folder.resolve("in"), "\uFEFF-- title\r\n\r\n[1,\t2,\r\n 3]\r\n");

    assertThat(print(convert(file))).isEqualTo("[1i32, 2i32, 3i32]\n");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "1e23|9.999999999999999e22f64",
        "300u8|44u8",
        "[1u8, 2]|[1u8, 2u8]",
        "[1.0, 2]|[1.0f64, 2.0f64]",
        "65520f16|f16.inf",
        "-0x10|-16i32"
      })
  void awkwardLiteralsPrintAsInFuthark(String text, String printed) {
    assertThat(parse(text)).hasToString(printed);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "1.",
        ".5",
        "1E3",
        "0x1p3",
        "[]",
        "(1,2)",
        "[[1], [2, 3]]",
        "[1, true]",
        "[1 2]",
        "1.5i32",
        "empty([1]i32)",
        "\"open"
      })
  void whatFutharkRejectsIsRejectedWithItsPosition(String text) {
    assertThatThrownBy(() -> parse(text))
        .isInstanceOf(BenchlineException.class)
        .hasMessageStartingWith("in:1:");
  }

  @Test
  void deepNestingIsRefused() {
    assertThatThrownBy(() -> parse("[".repeat(100_000)))
        .hasMessageContaining("at most 255 dimensions");
  }

  @Test
  void aShapeLargerThanItsFileIsRefused() throws IOException {
    Path file =
        Files.write(
            folder.resolve("in"),
            BinaryValues.header(new ValueType(ElementType.F64, List.of(1L << 60, 8L))));

    assertThat(BinaryValues.index(file)).isEmpty();
    assertThatThrownBy(() -> convert(file)).hasMessageContaining("ends inside a binary value");
  }

  @Test
  void everyHalfSurvivesTheTripThroughFloat() {
    for (int bits = 0; bits <= 0x7c00; bits++) {
      assertThat(HalfFloats.fromFloat(HalfFloats.toFloat(bits))).isEqualTo(bits);
    }
  }

  @Property(seed = "1")
  void aPrintedDoubleReadsBackExactly(@ForAll long bits, @ForAll long more) {
    long mixed = bits * 0x9e3779b97f4a7c15L + more;
    long read = parse(ElementType.F64.print(mixed)).element(0);

    assertThat(Double.valueOf(Double.longBitsToDouble(read)))
        .isEqualTo(Double.valueOf(Double.longBitsToDouble(mixed)));
  }

  @Property(seed = "1", tries = 2000)
  void anyTextGivesAValueThatPrintsBackOrAClearError(@ForAll("almostValues") String text) {
    Throwable problem =
        catchThrowable(() -> assertThat(parse(parse(text).toString())).isEqualTo(parse(text)));

    assertThat(problem == null || problem instanceof BenchlineException).as("%s", problem).isTrue();
  }

  @Provide
  Arbitrary<String> almostValues() {
    return Arbitraries.of(
            "[", "]", ",", "1", "0", "-", ".", "e", "f32", "u8", "0x", "empty(", ")", " ", "\"",
            "\\", "f16.inf", "true")
        .list()
        .ofMaxSize(8)
        .map(parts -> String.join("", parts));
  }

  @ParameterizedTest
  @ValueSource(strings = {"\n", "\r\n", "\r"})
  void aCommentEndsAtAnyLineBreak(String lineBreak) throws IOException {
    Path text =
        Fixtures.write(
            folder.resolve("in"), "\uFEFF-- sizes\n\n[1,\n 2]\n".replace("\n", lineBreak));

    assertThat(print(convert(text))).isEqualTo("[1i32, 2i32]\n");
  }
}
