package dev.benchline.runner.check;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import dev.benchline.core.value.ElementType;
import dev.benchline.core.value.StoredValue;
import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;

/** Reads a stored value's elements a buffer at a time. */
final class Chunks implements Closeable {
  private final FileChannel file;
  private final ElementType type;
  private final ByteBuffer buffer;
  private long left;

  Chunks(StoredValue value) throws IOException {
    type = value.type().element();
    left = value.type().bytes();
    buffer = ByteBuffer.allocate((int) Math.min(left, 1 << 18)).order(LITTLE_ENDIAN);
    file = FileChannel.open(value.file()).position(value.offset());
  }

  boolean next() throws IOException {
    buffer.clear().limit((int) Math.min(left, buffer.capacity()));
    while (buffer.hasRemaining()) {
      if (file.read(buffer) < 0) {
        throw new EOFException();
      }
    }
    left -= buffer.flip().limit();
    return buffer.hasRemaining();
  }

  int count() {
    return buffer.limit() / type.bytes();
  }

  long element(int index) {
    return type.get(buffer, index);
  }

  boolean hasSameBytesAs(Chunks other) {
    return buffer.equals(other.buffer);
  }

  @Override
  public void close() throws IOException {
    file.close();
  }
}
