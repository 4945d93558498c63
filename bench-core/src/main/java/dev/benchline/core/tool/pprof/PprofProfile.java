package dev.benchline.core.tool.pprof;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.protobuf.ByteString;
import com.google.protobuf.CodedInputStream;
import com.google.protobuf.UnknownFieldSet;
import com.google.protobuf.WireFormat;
import dev.benchline.core.BenchlineException;
import dev.benchline.core.Words;
import dev.benchline.core.plugin.InputFile;
import dev.benchline.core.profile.Profile;
import dev.benchline.core.profile.ProfileFormat;
import dev.benchline.core.stack.StackTotals;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** pprof's {@code profile.proto}. Of its types of sample, the one that is a time is read. */
public final class PprofProfile implements ProfileFormat {
  private static final int SAMPLE_TYPE = 1;
  private static final int SAMPLE = 2;
  private static final int LOCATION = 4;
  private static final int FUNCTION = 5;
  private static final int STRING_TABLE = 6;
  private static final int LINE_OF_LOCATION = 4;
  private static final ImmutableMap<String, Long> NANOS =
      ImmutableMap.of(
          "nanoseconds",
          1L,
          "microseconds",
          1_000L,
          "milliseconds",
          1_000_000L,
          "seconds",
          1_000_000_000L);

  /** The format has no signature, but its table of strings starts with the empty one. */
  @Override
  public boolean recognises(InputFile file) {
    try (InputStream in = file.open()) {
      CodedInputStream fields = CodedInputStream.newInstance(in);
      for (int tag = fields.readTag();
          tag != 0 && WireFormat.getTagFieldNumber(tag) <= 15;
          tag = fields.readTag()) {
        if (WireFormat.getTagFieldNumber(tag) == STRING_TABLE) {
          return WireFormat.getTagWireType(tag) == WireFormat.WIRETYPE_LENGTH_DELIMITED
              && fields.readRawVarint32() == 0;
        }
        fields.skipField(tag);
      }
      return false;
    } catch (IOException notProtobuf) {
      return false;
    }
  }

  @Override
  public Profile read(InputFile file) {
    try (InputStream in = file.open()) {
      return read(UnknownFieldSet.parseFrom(in), file);
    } catch (IOException | IndexOutOfBoundsException e) {
      throw new BenchlineException(
          file.path() + ": not a whole pprof profile; it is damaged or cut short", e);
    }
  }

  private static Profile read(UnknownFieldSet profile, InputFile file) throws IOException {
    List<String> strings =
        Lists.transform(
            profile.getField(STRING_TABLE).getLengthDelimitedList(), ByteString::toStringUtf8);
    List<String> units = new ArrayList<>();
    for (UnknownFieldSet type : messages(profile, SAMPLE_TYPE)) {
      units.add(strings.get((int) number(type, 2)));
    }
    int time = Iterables.indexOf(units, NANOS::containsKey);
    if (time < 0) {
      throw new BenchlineException(
          file.path()
              + ": this pprof profile has no times, only "
              + Words.list(ImmutableSet.copyOf(units))
              + "; give a CPU profile");
    }
    Map<Long, List<String>> locations = locations(profile, strings);
    StackTotals totals = new StackTotals();
    for (UnknownFieldSet sample : messages(profile, SAMPLE)) {
      List<Long> values = numbers(sample, 2);
      totals.add(
          numbers(sample, 1).stream()
              .flatMap(id -> locations.getOrDefault(id, List.of()).stream())
              .toList(),
          units.contains("count") ? values.get(units.indexOf("count")) : 1,
          values.get(time) * requireNonNull(NANOS.get(units.get(time))));
    }
    return totals.profile(file).build();
  }

  /** The functions at each location, the inlined ones first. */
  private static Map<Long, List<String>> locations(UnknownFieldSet profile, List<String> strings)
      throws IOException {
    Map<Long, String> functions = new HashMap<>();
    for (UnknownFieldSet function : messages(profile, FUNCTION)) {
      functions.put(number(function, 1), strings.get((int) number(function, 2)));
    }
    Map<Long, List<String>> locations = new HashMap<>();
    for (UnknownFieldSet location : messages(profile, LOCATION)) {
      List<String> names =
          messages(location, LINE_OF_LOCATION).stream()
              .map(line -> functions.getOrDefault(number(line, 1), "[unknown]"))
              .toList();
      locations.put(number(location, 1), names.isEmpty() ? List.of("[unknown]") : names);
    }
    return locations;
  }

  private static List<UnknownFieldSet> messages(UnknownFieldSet parent, int field)
      throws IOException {
    List<UnknownFieldSet> messages = new ArrayList<>();
    for (ByteString bytes : parent.getField(field).getLengthDelimitedList()) {
      messages.add(UnknownFieldSet.parseFrom(bytes));
    }
    return messages;
  }

  private static long number(UnknownFieldSet message, int field) {
    return message.getField(field).getVarintList().stream().findFirst().orElse(0L);
  }

  /** A repeated field may be packed or not. */
  private static List<Long> numbers(UnknownFieldSet message, int field) throws IOException {
    List<Long> numbers = new ArrayList<>(message.getField(field).getVarintList());
    for (ByteString packed : message.getField(field).getLengthDelimitedList()) {
      for (CodedInputStream in = packed.newCodedInput(); !in.isAtEnd(); ) {
        numbers.add(in.readRawVarint64());
      }
    }
    return numbers;
  }
}
