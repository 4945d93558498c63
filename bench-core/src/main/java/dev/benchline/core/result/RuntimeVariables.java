package dev.benchline.core.result;

import static java.util.stream.Collectors.toMap;

import com.google.common.base.Joiner;
import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableSortedMap;
import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import dev.benchline.core.Internal;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The environment variables that steer runtimes, and so change the speed of the same executable.
 * Others are not recorded, since they may be private and differ from job to job.
 */
@Internal
public record RuntimeVariables(Map<String, String> values) {
  private static final Pattern STEERS_A_RUNTIME =
      Pattern.compile(
          String.join(
              "|",
              // Thread pools and BLAS
              "(OMP|GOMP|KMP|LIBOMP|MKL|OPENBLAS|BLIS|FLEXIBLAS|VECLIB|DNNL|ONEDNN|TBB|RAYON)_.+",
              ".+_(NUM|MAX)_THREADS",
              // Allocators, the loader and the C library
              "(MALLOC|TCMALLOC|MIMALLOC|HUGETLB|LD)_.+|.+_MALLOC_CONF|GLIBC_TUNABLES",
              "[A-Z]+SAN_OPTIONS|LANG|LC_(ALL|COLLATE|CTYPE)",
              // Go, Java, Node and Python
              "GO(MAXPROCS|GC|MEMLIMIT|DEBUG)",
              "JAVA_(TOOL_OPTIONS|OPTS|HOME)|(JDK)?_JAVA_OPTIONS|NODE_OPTIONS",
              "PYTHON[A-Z]+|PYTHON_(GIL|JIT|CPU_COUNT)|(NPY|NUMBA)_.+",
              // Devices and their frameworks
              "(CUDA|CUBLAS|CUBLASLT|CUDNN|NCCL|HIP|HSA|ROCR|POCL|OCL)_.+|NVIDIA_TF32_OVERRIDE",
              "(XLA|JAX|TF|TORCH|PYTORCH|TORCHINDUCTOR|TORCHDYNAMO|ATEN|TRITON|IREE)_.+"));

  private static final int LONGEST_SHOWN = 40;

  public RuntimeVariables {
    values = ImmutableSortedMap.copyOf(values);
  }

  /** Picks them from all the variables of a process. */
  public static RuntimeVariables among(Map<String, String> environment) {
    return new RuntimeVariables(
        Maps.transformValues(
            Maps.filterKeys(environment, STEERS_A_RUNTIME.asMatchPredicate()::test),
            value -> value.replace('\n', ' ')));
  }

  /** Reads what {@link #toString} wrote. */
  public static RuntimeVariables parse(String stored) {
    return new RuntimeVariables(
        Splitter.on('\n')
            .splitToStream(stored)
            .map(line -> line.split("=", 2))
            .filter(parts -> parts.length == 2)
            .collect(toMap(parts -> parts[0], parts -> parts[1], (first, later) -> later)));
  }

  /** Each that differs, as in "OMP_NUM_THREADS changed from 8 to 1". */
  public List<String> changesTo(RuntimeVariables later) {
    return Sets.union(values.keySet(), later.values.keySet()).stream()
        .filter(name -> !Objects.equals(values.get(name), later.values.get(name)))
        .sorted()
        .map(
            name ->
                change(
                    name,
                    values.getOrDefault(name, "unset"),
                    later.values.getOrDefault(name, "unset")))
        .toList();
  }

  private static String change(String name, String before, String after) {
    boolean isShown =
        Stream.of(before, after)
            .allMatch(value -> !value.isBlank() && value.length() <= LONGEST_SHOWN);
    return name + " changed" + (isShown ? " from " + before + " to " + after : "");
  }

  /** {@code NAME=VALUE}, one on each line. */
  @Override
  public String toString() {
    return Joiner.on('\n').withKeyValueSeparator('=').join(values);
  }
}
