package dev.benchline.runner.build;

import static java.util.Objects.requireNonNull;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.benchline.core.BenchlineException;
import dev.benchline.core.MachineFault;
import dev.benchline.core.result.Outcome;
import dev.benchline.runner.BenchmarkFailure;
import dev.benchline.runner.exec.Refusal;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A step for one benchmark, which gave a value or failed. */
public record Attempt<T>(@Nullable T value, @Nullable BenchmarkFailure failure) {
  @CanIgnoreReturnValue
  public static <T> Attempt<T> of(Once.Source<T> step) {
    try {
      return new Attempt<>(step.get(), null);
    } catch (BenchmarkFailure e) {
      return new Attempt<>(null, e);
    } catch (MachineFault | Refusal e) {
      throw e;
    } catch (BenchlineException badFile) {
      return new Attempt<>(
          null, new BenchmarkFailure(Outcome.Cause.DATA, String.valueOf(badFile.getMessage())));
    }
  }

  @CanIgnoreReturnValue
  public T get() throws BenchmarkFailure {
    if (failure != null) {
      throw failure;
    }
    return requireNonNull(value);
  }

  public T orElse(Function<Outcome.Failed, T> instead) {
    return failure == null ? requireNonNull(value) : instead.apply(failure.outcome());
  }

  public Optional<T> ifSucceeded() {
    return Optional.ofNullable(value);
  }
}
