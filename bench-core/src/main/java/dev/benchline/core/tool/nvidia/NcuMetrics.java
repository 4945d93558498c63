package dev.benchline.core.tool.nvidia;

import static com.google.common.collect.ImmutableSet.toImmutableSet;
import static java.util.stream.Collectors.joining;

import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableListMultimap;
import com.google.common.collect.ImmutableSet;
import dev.benchline.core.gpu.Counter;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.function.BiConsumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Nsight Compute's names for the counters, and its units. All names here are in lower case. */
final class NcuMetrics {
  static final String DURATION = "gpu__time_duration.sum";

  /** Stands in front of a rule of the details page, for the gain that it estimates. */
  static final String RULE = "rule ";

  private static final String BUSY = ".avg.pct_of_peak_sustained_elapsed";
  private static final Pattern SCALED = Pattern.compile("([kmgt])(?:byte|hz|cycle|inst|sector)");
  private static final Pattern TIME = Pattern.compile("([nuµm]?)s(?:econds?)?");

  /**
   * For each counter, its alternatives, best first: the raw page's names, and then the details
   * page's. Each is a sum, of which any part is enough.
   */
  private static final ImmutableListMultimap<Counter, List<String>> NAMES = names();

  static final ImmutableSet<String> ALL =
      NAMES.values().stream().flatMap(List::stream).collect(toImmutableSet());

  private NcuMetrics() {}

  private static ImmutableListMultimap<Counter, List<String>> names() {
    ImmutableListMultimap.Builder<Counter, List<String>> names = ImmutableListMultimap.builder();
    BiConsumer<Counter, String> add =
        (counter, alternatives) ->
            Splitter.on(" | ")
                .split(alternatives)
                .forEach(sum -> names.put(counter, Splitter.on(" + ").splitToList(sum)));
    add.accept(Counter.DURATION, DURATION + " | gpu__time_duration.avg | duration");
    add.accept(
        Counter.CYCLES_PER_SECOND,
        "gpc__cycles_elapsed.avg.per_second | sm__cycles_elapsed.avg.per_second | sm frequency");
    add.accept(
        Counter.MULTIPROCESSORS,
        "launch__sm_count | device__attribute_multiprocessor_count | # sms");
    add.accept(Counter.GRID_BLOCKS, "launch__grid_size | grid size");
    add.accept(Counter.BLOCK_THREADS, "launch__block_size | block size");
    add.accept(Counter.THREAD_REGISTERS, "launch__registers_per_thread | registers per thread");
    add.accept(
        Counter.BLOCK_SHARED_BYTES,
        "launch__shared_mem_per_block_static + launch__shared_mem_per_block_dynamic"
            + " | static shared memory per block + dynamic shared memory per block");
    add.accept(
        Counter.BLOCKS_BY_REGISTERS, "launch__occupancy_limit_registers | block limit registers");
    add.accept(
        Counter.BLOCKS_BY_SHARED_MEMORY,
        "launch__occupancy_limit_shared_mem | block limit shared mem");
    add.accept(Counter.BLOCKS_BY_WARPS, "launch__occupancy_limit_warps | block limit warps");
    add.accept(Counter.BLOCKS_BY_SLOTS, "launch__occupancy_limit_blocks | block limit sm");
    add.accept(
        Counter.ACTIVE_WARPS,
        "sm__warps_active.avg.per_cycle_active | achieved active warps per sm");
    add.accept(Counter.ACTIVE_CYCLES, "sm__cycles_active.avg | sm active cycles");
    add.accept(Counter.ELAPSED_CYCLES, "gpc__cycles_elapsed.max | elapsed cycles");
    add.accept(
        Counter.INSTRUCTIONS, "smsp__inst_executed.sum | inst_executed | executed instructions");
    add.accept(
        Counter.THREADS_PER_INSTRUCTION,
        "smsp__thread_inst_executed_pred_on_per_inst_executed.ratio"
            + " | smsp__thread_inst_executed_per_inst_executed.ratio"
            + " | avg. not predicated off threads per warp");
    add.accept(
        Counter.LOCAL_INSTRUCTIONS,
        "sass__inst_executed_local_loads + sass__inst_executed_local_stores | "
            + each("smsp__inst_executed_op_local_%s.sum", "ld", "st"));
    add.accept(
        Counter.SPILL_INSTRUCTIONS,
        "sass__inst_executed_register_spilling | local memory spilling requests");
    add.accept(
        Counter.GLOBAL_SECTORS,
        "memory_l2_theoretical_sectors_global | "
            + each("l1tex__t_sectors_pipe_lsu_mem_global_op_%s.sum", "ld", "st", "red", "atom"));
    add.accept(Counter.EXCESS_SECTORS, "derived__memory_l2_theoretical_sectors_global_excessive");
    add.accept(
        Counter.ATOMIC_SECTORS,
        each("l1tex__t_sectors_pipe_lsu_mem_global_op_%s.sum", "red", "atom"));
    add.accept(
        Counter.LOCAL_SECTORS, each("l1tex__t_sectors_pipe_lsu_mem_local_op_%s.sum", "ld", "st"));
    add.accept(Counter.DEVICE_MEMORY_BYTES, each("dram__bytes_%s.sum", "read", "write"));
    add.accept(
        Counter.WAVEFRONTS,
        "memory_l1_wavefronts_shared | l1tex__data_pipe_lsu_wavefronts_mem_shared.sum");
    add.accept(
        Counter.EXCESS_WAVEFRONTS,
        "derived__memory_l1_wavefronts_shared_excessive | l1tex__data_bank_conflicts_pipe_lsu_mem_shared.sum");
    add.accept(Counter.ATOMIC_WAVEFRONTS, "l1tex__data_pipe_lsu_wavefronts_mem_shared_op_atom.sum");
    add.accept(Counter.COMPUTE_BUSY, "sm__throughput" + BUSY + " | compute (sm) throughput");
    add.accept(
        Counter.DOUBLE_BUSY,
        "sm__pipe_fp64_cycles_active"
            + BUSY
            + " | sm__inst_executed_pipe_fp64.avg.pct_of_peak_sustained_active");
    add.accept(
        Counter.SPECIAL_BUSY,
        "sm__inst_executed_pipe_xu"
            + BUSY
            + " | sm__inst_executed_pipe_xu.avg.pct_of_peak_sustained_active");
    add.accept(
        Counter.TENSOR_BUSY,
        "sm__pipe_tensor_type_hmma_hgmma_qgmma_imma_igmma_bmma_bgmma_cycles_active"
            + BUSY
            + " | sm__pipe_tensor_cycles_active"
            + BUSY
            + " | sm__pipe_tensor_cycles_active.avg.pct_of_peak_sustained_active");
    add.accept(
        Counter.L1_BUSY,
        "l1tex__throughput"
            + BUSY
            + " | l1tex__throughput.avg.pct_of_peak_sustained_active | l1/tex cache throughput");
    add.accept(Counter.L2_BUSY, "lts__throughput" + BUSY + " | l2 cache throughput");
    add.accept(
        Counter.DEVICE_MEMORY_BUSY,
        "gpu__dram_throughput" + BUSY + " | dram__throughput" + BUSY + " | dram throughput");
    add.accept(
        Counter.ATOMIC_BUSY, "lts__d_atomic_input_cycles_active.max.pct_of_peak_sustained_elapsed");
    String stalled = "smsp__average_warps_issue_stalled_%s_per_issue_active.ratio";
    add.accept(Counter.STALLS, "smsp__average_warp_latency_per_inst_issued.ratio");
    add.accept(
        Counter.GLOBAL_STALLS,
        each(stalled, "long_scoreboard", "lg_throttle", "drain", "tex_throttle"));
    add.accept(Counter.SHARED_STALLS, each(stalled, "short_scoreboard", "mio_throttle"));
    String tensor = "sm__ops_path_tensor_src_%s.sum";
    add.accept(
        Counter.TENSOR_OPERATIONS_8, each(tensor, "int8", "fp8_sparsity_off", "fp8_sparsity_on"));
    add.accept(Counter.TENSOR_OPERATIONS_16, each(tensor, "fp16", "bf16_dst_fp32"));
    add.accept(Counter.TENSOR_OPERATIONS_32, each(tensor, "tf32_dst_fp32"));
    add.accept(Counter.TENSOR_OPERATIONS_64, each(tensor, "fp64"));
    // A fused multiplication and addition is two operations.
    add.accept(
        Counter.FLOPS_PER_CYCLE,
        each(
            "smsp__sass_thread_inst_executed_op_%s_pred_on.sum.per_cycle_elapsed",
            "fadd", "fmul", "ffma", "ffma", "dadd", "dmul", "dfma", "dfma"));
    add.accept(
        Counter.PEAK_FLOPS_PER_CYCLE, "derived__sm__sass_thread_inst_executed_op_ffma_pred_on_x2");
    add.accept(Counter.ESTIMATED_UNCOALESCED, RULE + "uncoalescedglobalaccess");
    add.accept(Counter.ESTIMATED_CONFLICTS, RULE + "uncoalescedsharedaccess");
    return names.build();
  }

  private static String each(String name, String... parts) {
    return Stream.of(parts).map(part -> name.replace("%s", part)).collect(joining(" + "));
  }

  /** The metrics are in base units. */
  static Map<Counter, Double> counters(Map<String, Double> metrics) {
    Map<Counter, Double> counters = new EnumMap<>(Counter.class);
    NAMES.forEach(
        (counter, sum) -> {
          if (sum.stream().anyMatch(metrics::containsKey)) {
            counters.putIfAbsent(
                counter, sum.stream().mapToDouble(name -> metrics.getOrDefault(name, 0.0)).sum());
          }
        });
    return counters;
  }

  /** What turns a value into nanoseconds, bytes, or a rate for each second. */
  static double factor(String unit) {
    List<String> parts = Splitter.on('/').trimResults().splitToList(unit.toLowerCase(Locale.ROOT));
    Matcher scaled = SCALED.matcher(parts.get(0));
    double amount =
        scaled.matches()
            ? Math.pow(1000, 1 + "kmgt".indexOf(scaled.group(1)))
            : nanosIn(parts.get(0)).orElse(1);
    return parts.size() == 1 ? amount : amount * 1e9 / nanosIn(parts.get(1)).orElse(1e9);
  }

  static OptionalDouble nanosIn(String unit) {
    Matcher time = TIME.matcher(unit.toLowerCase(Locale.ROOT));
    return !time.matches()
        ? OptionalDouble.empty()
        : OptionalDouble.of(
            switch (time.group(1)) {
              case "n" -> 1;
              case "m" -> 1e6;
              case "" -> 1e9;
              default -> 1e3;
            });
  }
}
