package dev.benchline.core.tool.chrome;

import static com.google.common.base.Preconditions.checkArgument;

import java.io.IOException;
import java.io.Reader;
import java.util.HexFormat;
import java.util.stream.IntStream;

/** Escapes the backslashes that PyTorch leaves bare in Windows paths. */
public final class BackslashEscaper extends Reader {
  private static final int LONGEST_ESCAPE = 6;

  private final Reader source;
  private final char[] input = new char[1 << 16];
  private int position;
  private int limit;
  private boolean sourceEnded;
  private boolean ended;
  private long escaped;

  public BackslashEscaper(Reader source) {
    this.source = source;
  }

  /** How many bare backslashes have been escaped. */
  long escaped() {
    return escaped;
  }

  /** True once a read has hit the end of the input. */
  boolean ended() {
    return ended;
  }

  @Override
  public int read(char[] output, int offset, int length) throws IOException {
    checkArgument(length > 1, "an escape needs room for two characters");
    fill();
    int decidable = sourceEnded ? limit : limit - LONGEST_ESCAPE + 1;
    int at = offset;
    while (position < decidable && at < offset + length - 1) {
      char character = input[position++];
      output[at++] = character;
      if (character == '\\' && isEscape()) {
        output[at++] = input[position++];
      } else if (character == '\\') {
        output[at++] = '\\';
        escaped++;
      }
    }
    ended = at == offset;
    return ended ? -1 : at - offset;
  }

  private void fill() throws IOException {
    while (!sourceEnded && limit - position < LONGEST_ESCAPE) {
      limit -= position;
      System.arraycopy(input, position, input, 0, limit);
      position = 0;
      int count = source.read(input, limit, input.length - limit);
      sourceEnded = count < 0;
      limit += Math.max(0, count);
    }
  }

  private boolean isEscape() {
    if (position < limit && input[position] != 'u') {
      return "\"\\/bfnrt".indexOf(input[position]) >= 0;
    }
    return position + 4 < limit
        && IntStream.rangeClosed(1, 4)
            .allMatch(digit -> HexFormat.isHexDigit(input[position + digit]));
  }

  @Override
  public void close() throws IOException {
    source.close();
  }
}
