package dev.benchline.core.value;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import com.google.common.primitives.UnsignedLong;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** The type of an array's elements. An element travels as the low bits of a {@code long}. */
public enum ElementType {
  I8(1),
  I16(2),
  I32(4),
  I64(8),
  U8(1),
  U16(2),
  U32(4),
  U64(8),
  F16(2),
  F32(4),
  F64(8),
  BOOL(1);

  private static final ImmutableMap<String, ElementType> BY_NAME =
      Maps.uniqueIndex(List.of(values()), ElementType::toString);

  private final int bytes;

  ElementType(int bytes) {
    this.bytes = bytes;
  }

  public static Optional<ElementType> named(String name) {
    return Optional.ofNullable(BY_NAME.get(name));
  }

  public int bytes() {
    return bytes;
  }

  public boolean isFloat() {
    return this == F16 || this == F32 || this == F64;
  }

  public boolean isSigned() {
    return this == I8 || this == I16 || this == I32 || this == I64;
  }

  /** Element {@code index} of a little-endian buffer, sign-extended if the type is signed. */
  public long get(ByteBuffer elements, int index) {
    long bits =
        switch (bytes) {
          case 1 -> elements.get(index);
          case 2 -> elements.getShort(index * 2);
          case 4 -> elements.getInt(index * 4);
          default -> elements.getLong(index * 8);
        };
    return isSigned() ? bits : bits & (-1L >>> (64 - 8 * bytes));
  }

  /** Appends an element to a little-endian buffer. Bits that do not fit are dropped. */
  public void put(ByteBuffer elements, long bits) {
    switch (bytes) {
      case 1 -> elements.put((byte) bits);
      case 2 -> elements.putShort((short) bits);
      case 4 -> elements.putInt((int) bits);
      default -> elements.putLong(bits);
    }
  }

  public double toDouble(long bits) {
    return switch (this) {
      case F16 -> HalfFloats.toFloat((int) bits);
      case F32 -> Float.intBitsToFloat((int) bits);
      case F64 -> Double.longBitsToDouble(bits);
      case U64 -> UnsignedLong.fromLongBits(bits).doubleValue();
      default -> (double) bits;
    };
  }

  /** The bits of the float of this type that is nearest to {@code number}. */
  long floatBits(double number) {
    return switch (this) {
      case F16 -> HalfFloats.fromFloat((float) number);
      case F32 -> Float.floatToRawIntBits((float) number);
      case F64 -> Double.doubleToRawLongBits(number);
      default -> throw new IllegalStateException(this + " is not a float type");
    };
  }

  /** An element as Futhark prints it. */
  public String print(long bits) {
    if (this == BOOL) {
      return Boolean.toString(bits != 0);
    } else if (!isFloat()) {
      return (isSigned() ? Long.toString(bits) : Long.toUnsignedString(bits)) + this;
    }
    double number = toDouble(bits);
    if (Double.isNaN(number)) {
      return this + ".nan";
    } else if (Double.isInfinite(number)) {
      return (number < 0 ? "-" : "") + this + ".inf";
    }
    return (this == F64 ? FloatText.of(number) : FloatText.of((float) number)) + this;
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
