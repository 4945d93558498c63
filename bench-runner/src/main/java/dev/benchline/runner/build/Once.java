package dev.benchline.runner.build;

import dev.benchline.runner.BenchmarkFailure;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Computes each key's value, or its failure, once; threads that want the same key wait for it. */
public final class Once<K, V> {
  private final Map<K, Slot<V>> slots = new ConcurrentHashMap<>();

  /** Makes a value. */
  public interface Source<V> {
    V get() throws BenchmarkFailure;
  }

  public V get(K key, Source<V> source) throws BenchmarkFailure {
    return slots.computeIfAbsent(key, unused -> new Slot<>()).get(source);
  }

  private static final class Slot<V> {
    private @Nullable V value;
    private @Nullable BenchmarkFailure failure;

    synchronized V get(Source<V> source) throws BenchmarkFailure {
      if (failure != null) {
        throw failure;
      }
      try {
        value = value == null ? source.get() : value;
        return value;
      } catch (BenchmarkFailure e) {
        failure = e;
        throw e;
      }
    }
  }
}
