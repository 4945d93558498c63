package dev.benchline.core.value;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.benchline.core.BenchlineException;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.function.IntPredicate;
import org.apache.commons.io.function.Uncheck;
import org.apache.commons.io.input.BOMInputStream;

/**
 * A position in UTF-8 text that may have binary values in it, with the look-ahead that the parsers
 * of values, scripts and test blocks need. Its errors carry file, line and column.
 */
public final class Cursor {
  public static final int END = -1;
  private static final int MAX_TOKEN_BYTES = 1 << 20;

  private final String source;
  private final InputStream in;
  private final byte[] buffer = new byte[1 << 14];
  private int position;
  private int limit;
  private long line;
  private long column = 1;

  public Cursor(String source, InputStream in, long firstLine) {
    this.source = source;
    // Binary values may follow, so the bytes cannot be decoded as text.
    this.in = Uncheck.get(BOMInputStream.builder().setInputStream(in));
    this.line = firstLine;
  }

  public static Cursor of(String source, String text, long firstLine) {
    return new Cursor(source, new ByteArrayInputStream(text.getBytes(UTF_8)), firstLine);
  }

  public static boolean isDigit(int c) {
    return c >= '0' && c <= '9';
  }

  /** True for ASCII letters, and for every byte of a character outside ASCII. */
  public static boolean isLetter(int c) {
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c >= 0x80;
  }

  public static boolean isSpace(int c) {
    return c == ' ' || (c >= '\t' && c <= '\r');
  }

  public long line() {
    return line;
  }

  public int peek() {
    return peek(0);
  }

  public int peek(int ahead) {
    if (position + ahead >= limit) {
      refill();
    }
    return position + ahead < limit ? buffer[position + ahead] & 0xff : END;
  }

  @CanIgnoreReturnValue
  public int next() {
    int c = peek();
    if (c != END) {
      position++;
      line += c == '\n' ? 1 : 0;
      column = c == '\n' ? 1 : column + 1;
    }
    return c;
  }

  /** Passes over white space and {@code --} comments. */
  public void skipSpace() {
    while (isSpace(peek()) || at("--")) {
      if (next() == '-') {
        skipLine();
      }
    }
  }

  /** Passes over the rest of the line. */
  public void skipLine() {
    while (peek() != '\n' && peek() != '\r' && peek() != END) {
      next();
    }
  }

  public boolean at(String ascii) {
    for (int i = 0; i < ascii.length(); i++) {
      if (peek(i) != ascii.charAt(i)) {
        return false;
      }
    }
    return true;
  }

  /** True if {@code word} comes next and is not the start of a longer name. */
  public boolean atWord(String word) {
    int after = peek(word.length());
    return at(word) && !isLetter(after) && !isDigit(after) && after != '_' && after != '\'';
  }

  /** Takes {@code ascii} if it comes next. */
  @CanIgnoreReturnValue
  public boolean take(String ascii) {
    boolean found = at(ascii);
    for (int i = 0; found && i < ascii.length(); i++) {
      next();
    }
    return found;
  }

  /** Takes {@code ascii}, and the space after it, if it comes next. */
  @CanIgnoreReturnValue
  public boolean takeToken(String ascii) {
    boolean found = take(ascii);
    if (found) {
      skipSpace();
    }
    return found;
  }

  public boolean takeWord(String word) {
    return atWord(word) && takeToken(word);
  }

  public void expect(String token) {
    if (!takeToken(token)) {
      throw expected('"' + token + '"');
    }
  }

  @CanIgnoreReturnValue
  public String takeWhile(IntPredicate wanted) {
    ByteArrayOutputStream taken = new ByteArrayOutputStream();
    while (peek() != END && wanted.test(peek())) {
      if (taken.size() == MAX_TOKEN_BYTES) {
        throw error("a word or number is longer than the limit of 1 MiB");
      }
      taken.write(next());
    }
    return taken.toString(UTF_8);
  }

  /** Copies the next {@code count} bytes, which are not text. */
  void copy(long count, OutputStream out) throws IOException {
    for (long left = count; left > 0; ) {
      if (peek() == END) {
        throw new BenchlineException(source + ": the file ends inside a binary value");
      }
      int length = (int) Math.min(left, limit - position);
      out.write(buffer, position, length);
      position += length;
      left -= length;
    }
  }

  public BenchlineException error(String problem) {
    return new BenchlineException(source + ":" + line + ":" + column + ": " + problem);
  }

  public BenchlineException expected(String what) {
    int length = 0;
    while (length < 20 && peek(length) > ' ') {
      length++;
    }
    String word = '"' + new String(buffer, position, length, UTF_8) + '"';
    String unprintable = isSpace(peek()) ? "a space" : "binary data";
    String found = peek() == END ? "the end" : length > 0 ? word : unprintable;
    return error("expected " + what + ", found " + found);
  }

  private void refill() {
    System.arraycopy(buffer, position, buffer, 0, limit - position);
    limit -= position;
    position = 0;
    try {
      limit += in.readNBytes(buffer, limit, buffer.length - limit);
    } catch (IOException e) {
      throw new BenchlineException(source + ": " + BenchlineException.describe(e), e);
    }
  }
}
