package dev.benchline.core.value;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;

/**
 * Makes the same bytes as {@code futhark dataset -b --seed SEED -g TYPE}. The generator is SplitMix
 * (Steele, Lea and Flood, 2014) with the mixing functions that Haskell's library chose, which are
 * not those of {@link java.util.SplittableRandom}.
 */
public final class RandomValues {
  private static final long GOLDEN_GAMMA = 0x9e3779b97f4a7c15L;

  private RandomValues() {}

  public static void write(ValueType type, long seed, OutputStream out) throws IOException {
    out.write(BinaryValues.header(type));
    ElementType element = type.element();
    ByteBuffer chunk = ByteBuffer.allocate(1 << 16).order(LITTLE_ENDIAN);
    long state = mix(seed);
    long gamma = gamma(seed + GOLDEN_GAMMA);
    for (long left = type.count(); left > 0; chunk.clear()) {
      for (; left > 0 && chunk.hasRemaining(); left--) {
        state += gamma;
        element.put(chunk, toElement(element, mix(state)));
      }
      out.write(chunk.array(), 0, chunk.position());
    }
  }

  private static long toElement(ElementType type, long word) {
    long low = word & 0xffffffffL;
    return switch (type) {
      case U64, U32 -> word;
      case U16 -> low >>> 16;
      case U8 -> low >>> 24;
      case I8, I16, I32, I64 -> word ^ (1L << (8 * type.bytes() - 1));
      case BOOL -> word & 1;
      case F64 -> type.floatBits(1 - ElementType.U64.toDouble(word) / 0x1p64);
      case F32, F16 -> type.floatBits(1 - (float) low / 0x1p32f);
    };
  }

  private static long mix(long state) {
    long z = (state ^ (state >>> 33)) * 0xff51afd7ed558ccdL;
    z = (z ^ (z >>> 33)) * 0xc4ceb9fe1a85ec53L;
    return z ^ (z >>> 33);
  }

  private static long gamma(long state) {
    long z = (state ^ (state >>> 30)) * 0xbf58476d1ce4e5b9L;
    z = (z ^ (z >>> 27)) * 0x94d049bb133111ebL;
    z = (z ^ (z >>> 31)) | 1;
    return Long.bitCount(z ^ (z >>> 1)) >= 24 ? z : z ^ 0xaaaaaaaaaaaaaaaaL;
  }
}
