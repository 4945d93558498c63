package dev.benchline.runner.probe;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import com.google.common.io.MoreFiles;
import dev.benchline.core.tool.perf.PerfScript;
import dev.benchline.runner.backend.Tools;
import dev.benchline.runner.build.Elf;
import dev.benchline.runner.profiler.CodeAddress;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.LongUnaryOperator;

/** Turns the call chains of {@code perf script} into addresses. */
final class PerfStacks {
  private static final int CALL_BYTES = 5;
  private static final byte DIRECT_CALL = (byte) 0xe8;

  private final Map<String, LongUnaryOperator> loadAddresses = new HashMap<>();
  private final Map<PerfScript.Location, Optional<CodeAddress>> callees = new HashMap<>();
  private final boolean byFramePointers;
  private final Tools tools;

  /** Frame pointers give return addresses, where unwinding gives the calls themselves. */
  PerfStacks(boolean byFramePointers, Tools tools) {
    this.tools = tools;
    this.byFramePointers = byFramePointers;
  }

  /** The outermost comes first, and all kernel frames become one. */
  List<CodeAddress> of(List<PerfScript.Location> chain) {
    List<PerfScript.Location> user =
        chain.stream()
            .filter(location -> location.address() >= 0 && !location.module().equals("[unknown]"))
            .toList();
    List<CodeAddress> addresses = new ArrayList<>();
    for (int i = user.size() - 1; i >= 0; i--) {
      addresses.add(
          address(
              user.get(i),
              i > 0 && byFramePointers ? -1 : 0,
              user.get(i).symbol().replace("[unknown]", "")));
      if (i == 1 && byFramePointers) {
        callees.computeIfAbsent(user.get(1), this::calledBefore).ifPresent(addresses::add);
      }
    }
    if (!chain.isEmpty() && chain.get(0).address() < 0) {
      addresses.add(new CodeAddress("[kernel]", 0, ""));
    }
    return addresses.isEmpty() ? List.of(new CodeAddress("unknown", 0, "")) : addresses;
  }

  private CodeAddress address(PerfScript.Location location, long distance, String symbol) {
    return new CodeAddress(
        location.module(),
        loadAddresses
            .computeIfAbsent(
                location.module(), module -> Elf.addresses(Sources.fileOf(module, tools)))
            .applyAsLong(location.address() + distance),
        symbol);
  }

  /**
   * A leaf that makes no frame hides its caller. On x86-64 the call before the next return address
   * tells who that is.
   */
  private Optional<CodeAddress> calledBefore(PerfScript.Location returnTo) {
    try {
      ByteBuffer call =
          ByteBuffer.wrap(
                  MoreFiles.asByteSource(Sources.fileOf(returnTo.module(), tools))
                      .slice(Math.max(0, returnTo.address() - CALL_BYTES), CALL_BYTES)
                      .read())
              .order(LITTLE_ENDIAN);
      return call.limit() == CALL_BYTES
              && call.get(0) == DIRECT_CALL
              && System.getProperty("os.arch").equals("amd64")
          ? Optional.of(
              new CodeAddress(
                  returnTo.module(), address(returnTo, call.getInt(1), "").value(), "", false))
          : Optional.empty();
    } catch (IOException noFile) {
      return Optional.empty();
    }
  }
}
