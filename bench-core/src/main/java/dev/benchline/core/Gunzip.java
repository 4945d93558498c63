package dev.benchline.core;

import com.google.common.io.CountingInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.zip.GZIPInputStream;

/** Unpacks gzip, and stops at a file that unpacks to far more than any text that a tool writes. */
@Internal
public final class Gunzip extends GZIPInputStream {
  private static final long ALWAYS_ALLOWED = 16 << 20;
  private static final int MAX_RATIO = 300;

  private final CountingInputStream packed;
  private long unpacked;

  public Gunzip(InputStream packed) throws IOException {
    this(new CountingInputStream(packed));
  }

  private Gunzip(CountingInputStream packed) throws IOException {
    super(packed, 1 << 13);
    this.packed = packed;
  }

  @Override
  public int read(byte[] buffer, int offset, int length) throws IOException {
    if (unpacked > Math.max(ALWAYS_ALLOWED, MAX_RATIO * packed.getCount())) {
      throw new IOException(
          "unpacks to more than "
              + MAX_RATIO
              + " times its size; if that is right, unpack it first");
    }
    int count = super.read(buffer, offset, length);
    unpacked += Math.max(count, 0);
    return count;
  }
}
