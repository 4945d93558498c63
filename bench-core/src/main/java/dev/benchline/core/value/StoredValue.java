package dev.benchline.core.value;

import com.google.common.io.ByteSource;
import com.google.common.io.MoreFiles;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;

/** A value whose elements lie in a file, from {@code offset} on. */
public record StoredValue(ValueType type, Path file, long offset) {
  public void writeBinary(OutputStream out) throws IOException {
    out.write(BinaryValues.header(type));
    elements().copyTo(out);
  }

  /** Reads the value into memory. */
  public Value load() throws IOException {
    return new Value(type, elements().read());
  }

  private ByteSource elements() {
    return MoreFiles.asByteSource(file).slice(offset, type.bytes());
  }
}
