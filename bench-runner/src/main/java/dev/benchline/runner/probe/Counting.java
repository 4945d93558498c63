package dev.benchline.runner.probe;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.benchline.runner.BenchmarkFailure;
import dev.benchline.runner.backend.Command;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** How to get the counts of one call from a tool that counts a whole process. */
public record Counting(Way way, Optional<Marks> marks, Calls calls) {
  /** What the process does, for use when there are no marks. */
  public enum Way {
    /** The process is the call. */
    WHOLE_PROCESS,
    /**
     * It makes exactly as many calls as it is asked for, so two processes tell what one call adds.
     */
    DIFFERENCE,
    /** It makes one call and its set-up, which can be told apart only by their functions. */
    WITH_SET_UP
  }

  /**
   * Functions between which the calls are made. Each is a pattern for a symbol.
   *
   * @param end null if the calls end when {@code start} returns
   */
  public record Marks(String start, @Nullable String end) {}

  /** Runs a process under a tool. */
  public interface Calls {
    /** Gives the number of calls between the last two marks. */
    @CanIgnoreReturnValue
    long make(UnaryOperator<Command> tool, long wanted) throws BenchmarkFailure;
  }
}
