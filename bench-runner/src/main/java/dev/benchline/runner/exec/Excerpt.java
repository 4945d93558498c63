package dev.benchline.runner.exec;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;

/** Keeps the start and the end of a stream of any length. Thread-safe. */
public final class Excerpt extends OutputStream {
  private final byte[] start;
  private final byte[] end;
  private long total;

  public Excerpt(int maxBytes) {
    start = new byte[maxBytes / 2];
    end = new byte[maxBytes / 2];
  }

  /** The start and the end of a file; empty if it was never written. */
  public static String of(Path file) {
    try (Excerpt excerpt = new Excerpt(8 << 10)) {
      Files.copy(file, excerpt);
      return excerpt.toString();
    } catch (IOException neverWritten) {
      return "";
    }
  }

  @Override
  public synchronized void write(int b) {
    if (total < start.length) {
      start[(int) total] = (byte) b;
    } else {
      end[(int) ((total - start.length) % end.length)] = (byte) b;
    }
    total++;
  }

  @Override
  public synchronized void write(byte[] bytes, int offset, int length) {
    for (int i = 0; i < length; i++) {
      write(bytes[offset + i]);
    }
  }

  public void writeLine(String line) {
    byte[] bytes = (line + "\n").getBytes(UTF_8);
    write(bytes, 0, bytes.length);
  }

  public synchronized void clear() {
    total = 0;
  }

  @Override
  public synchronized String toString() {
    ByteArrayOutputStream kept = new ByteArrayOutputStream();
    kept.write(start, 0, (int) Math.min(total, start.length));
    long later = Math.max(0, total - start.length);
    int next = (int) (later % end.length);
    if (later > end.length) {
      kept.writeBytes(("\n[" + (later - end.length) + " bytes left out]\n").getBytes(UTF_8));
    }
    if (later >= end.length) {
      kept.write(end, next, end.length - next);
    }
    kept.write(end, 0, next);
    return kept.toString(UTF_8);
  }
}
