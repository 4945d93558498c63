package dev.benchline.core.value;

import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static java.nio.charset.StandardCharsets.US_ASCII;

import com.google.common.base.Strings;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Files of binary values, and the conversion of any value file into one. */
public final class BinaryValues {
  private static final int VERSION = 2;
  private static final int PREFIX_BYTES = 7;

  private BinaryValues() {}

  static byte[] header(ValueType type) {
    int rank = type.shape().size();
    ByteBuffer header = ByteBuffer.allocate(PREFIX_BYTES + Long.BYTES * rank).order(LITTLE_ENDIAN);
    header.put((byte) 'b').put((byte) VERSION).put((byte) rank);
    header.put(Strings.padStart(type.element().toString(), 4, ' ').getBytes(US_ASCII));
    type.shape().forEach(header::putLong);
    return header.array();
  }

  /**
   * Where each value of a file lies; empty unless it holds whole binary values and nothing else.
   */
  public static Optional<List<StoredValue>> index(Path file) throws IOException {
    List<StoredValue> values = new ArrayList<>();
    long size = Files.size(file);
    try (InputStream in = new BufferedInputStream(Files.newInputStream(file))) {
      for (long offset = 0; offset < size; ) {
        ValueType type = readHeader(in::readNBytes).orElse(null);
        if (type == null) {
          return Optional.empty();
        }
        offset += PREFIX_BYTES + (long) Long.BYTES * type.shape().size();
        if (type.bytes() > size - offset) {
          return Optional.empty();
        }
        values.add(new StoredValue(type, file, offset));
        in.skipNBytes(type.bytes());
        offset += type.bytes();
      }
    }
    return Optional.of(values);
  }

  /** Writes text and binary values, freely mixed, to {@code target} as binary ones. */
  public static void convert(Cursor in, Path target) throws IOException {
    // A text array's shape goes first in binary, but is known only once it has been read.
    Path spill = target.resolveSibling(target.getFileName() + ".elements");
    try (OutputStream out = new BufferedOutputStream(Files.newOutputStream(target))) {
      for (in.skipSpace(); in.peek() != Cursor.END; in.skipSpace()) {
        if (in.at("b")) {
          copyBinary(in, out);
        } else if (in.at("[")) {
          ValueType type;
          try (OutputStream elements = new BufferedOutputStream(Files.newOutputStream(spill))) {
            type = TextValues.parse(in, elements);
          }
          new StoredValue(type, spill, 0).writeBinary(out);
        } else {
          TextValues.parse(in).writeBinary(out);
        }
      }
    } finally {
      Files.deleteIfExists(spill);
    }
  }

  private static void copyBinary(Cursor in, OutputStream out) throws IOException {
    Optional<ValueType> header =
        readHeader(
            count -> {
              ByteArrayOutputStream bytes = new ByteArrayOutputStream();
              in.copy(count, bytes);
              return bytes.toByteArray();
            });
    ValueType type = header.orElseThrow(() -> in.error("not a binary value of format version 2"));
    out.write(header(type));
    in.copy(type.bytes(), out);
  }

  private interface Bytes {
    byte[] next(int count) throws IOException;
  }

  private static Optional<ValueType> readHeader(Bytes in) throws IOException {
    byte[] prefix = in.next(PREFIX_BYTES);
    if (prefix.length < PREFIX_BYTES || prefix[0] != 'b' || prefix[1] != VERSION) {
      return Optional.empty();
    }
    int rank = prefix[2] & 0xff;
    ByteBuffer sizes = ByteBuffer.wrap(in.next(Long.BYTES * rank)).order(LITTLE_ENDIAN);
    List<Long> shape = new ArrayList<>();
    while (sizes.remaining() >= Long.BYTES) {
      shape.add(sizes.getLong());
    }
    return ElementType.named(new String(prefix, 3, 4, US_ASCII).strip())
        .filter(element -> shape.size() == rank && shape.stream().allMatch(size -> size >= 0))
        .map(element -> new ValueType(element, shape));
  }
}
