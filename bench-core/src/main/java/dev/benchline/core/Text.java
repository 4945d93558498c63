package dev.benchline.core;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.apache.commons.io.ByteOrderMark.UTF_16BE;
import static org.apache.commons.io.ByteOrderMark.UTF_16LE;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.Charset;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.CoderResult;
import java.nio.charset.CodingErrorAction;
import org.apache.commons.io.ByteOrderMark;
import org.apache.commons.io.input.BOMInputStream;

/**
 * Turns the bytes of users' files into text: UTF-8, UTF-16 with a byte order mark, or Windows-1252.
 *
 * <p>Nothing is guessed. Detectors such as ICU's and Tika's judge a stream by its beginning, so
 * they garble a UTF-8 log whose first {@code µ} comes late.
 */
@Internal
public final class Text {
  private Text() {}

  /** Closing the reader closes {@code bytes}. */
  public static BufferedReader reader(InputStream bytes) throws IOException {
    BOMInputStream in =
        BOMInputStream.builder()
            .setInputStream(bytes)
            .setByteOrderMarks(ByteOrderMark.UTF_8, UTF_16LE, UTF_16BE)
            .get();
    return new BufferedReader(
        in.hasBOM()
            ? new InputStreamReader(in, in.getBOMCharsetName())
            : new InputStreamReader(in, new Utf8OrWindows1252()));
  }

  /** Reads a byte that is not part of a UTF-8 character as Windows-1252. */
  private static final class Utf8OrWindows1252 extends CharsetDecoder {
    private static final Charset WINDOWS_1252 = Charset.forName("windows-1252");

    private final CharsetDecoder utf8 = UTF_8.newDecoder();

    Utf8OrWindows1252() {
      super(UTF_8, 1, 1);
      onMalformedInput(CodingErrorAction.REPLACE);
    }

    @Override
    protected CoderResult decodeLoop(ByteBuffer in, CharBuffer out) {
      CoderResult result = utf8.decode(in, out, false);
      while (result.isError() && out.hasRemaining()) {
        out.put(WINDOWS_1252.decode(ByteBuffer.wrap(new byte[] {in.get()})));
        result = utf8.decode(in, out, false);
      }
      return result.isError() ? CoderResult.OVERFLOW : result;
    }
  }
}
