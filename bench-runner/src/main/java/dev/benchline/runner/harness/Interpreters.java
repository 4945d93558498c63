package dev.benchline.runner.harness;

import com.google.common.collect.Maps;
import dev.benchline.core.Internal;
import dev.benchline.runner.BenchmarkFailure;
import dev.benchline.runner.backend.Command;
import java.util.List;
import java.util.Set;

/** For the harnesses whose side names an interpreter or a virtual machine as its compiler. */
@Internal
public final class Interpreters {
  private Interpreters() {}

  /** As {@link HarnessSide#command}, but that compiler is not passed on as one for C. */
  public static Command command(HarnessSide side, List<String> words) throws BenchmarkFailure {
    Command command = side.command(words);
    return side.variant().compiler().isEmpty()
        ? command
        : new Command(
            command.words(),
            command.folder(),
            Maps.filterKeys(command.environment(), name -> !Set.of("CC", "CXX").contains(name)));
  }
}
