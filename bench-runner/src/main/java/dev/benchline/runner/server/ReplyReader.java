package dev.benchline.runner.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.CharMatcher;
import dev.benchline.runner.exec.Excerpt;
import java.io.ByteArrayOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;

/** Cuts a server's standard output into replies, in bounded memory. */
final class ReplyReader {
  private static final String OK = "%%% OK";
  private static final String FAILURE = "%%% FAILURE";
  private static final int KEPT_CHARS = 1 << 20;
  private static final int MESSAGE_BYTES = 16 << 10;

  private final InputStream in;
  private final byte[] buffer = new byte[1 << 13];
  private int position;
  private int limit;
  private long allowedBytes;

  /** The reply went past the size that was allowed for it. */
  static final class Flood extends IOException {}

  ReplyReader(InputStream in) {
    this.in = in;
  }

  /** Reads up to the next marker. Of a long reply, the last lines are kept. */
  Reply read(long maxBytes) throws IOException {
    allowedBytes = maxBytes;
    Deque<String> lines = new ArrayDeque<>();
    long keptChars = 0;
    Excerpt failure = null;
    // A program's own output may lack its last newline, and so share a line with the marker.
    for (String line = readLine(); !line.endsWith(OK); line = readLine()) {
      if (failure != null) {
        failure.writeLine(line);
      } else if (line.endsWith(FAILURE)) {
        failure = new Excerpt(MESSAGE_BYTES);
      } else {
        lines.addLast(line);
        keptChars += line.length() + 1;
        while (keptChars > KEPT_CHARS && lines.size() > 1) {
          keptChars -= lines.removeFirst().length() + 1;
        }
      }
    }
    return new Reply(List.copyOf(lines), failure == null ? null : failure.toString().strip());
  }

  private String readLine() throws IOException {
    ByteArrayOutputStream line = new ByteArrayOutputStream();
    while (true) {
      int start = position;
      while (position < limit && buffer[position] != '\n') {
        position++;
      }
      line.write(buffer, start, position - start);
      if (position < limit) {
        position++;
        return CharMatcher.is('\r').trimTrailingFrom(line.toString(UTF_8));
      }
      position = 0;
      limit = in.read(buffer);
      allowedBytes -= limit;
      if (limit < 0) {
        throw new EOFException();
      } else if (allowedBytes < 0) {
        throw new Flood();
      }
    }
  }
}
