package dev.benchline.core.gpu;

/**
 * A figure of one launch. Times are in nanoseconds, and sizes in bytes. A unit's {@code _BUSY} is
 * the percentage of the launch for which it worked at its peak.
 */
public enum Counter {
  DURATION,
  CYCLES_PER_SECOND,

  MULTIPROCESSORS,
  GRID_BLOCKS,
  BLOCK_THREADS,
  THREAD_REGISTERS,
  BLOCK_SHARED_BYTES,
  THREAD_LOCAL_BYTES,

  // How many blocks a multiprocessor holds, by each thing that limits that.
  BLOCKS_BY_REGISTERS,
  BLOCKS_BY_SHARED_MEMORY,
  BLOCKS_BY_WARPS,
  BLOCKS_BY_SLOTS,

  /** The mean number on a multiprocessor, over the cycles in which it has any. */
  ACTIVE_WARPS,
  ACTIVE_CYCLES,
  ELAPSED_CYCLES,

  /** Of warps, as are all instructions here. */
  INSTRUCTIONS,
  THREADS_PER_INSTRUCTION,
  LOCAL_INSTRUCTIONS,
  SPILL_INSTRUCTIONS,
  DOUBLE_INSTRUCTIONS,
  TENSOR_INSTRUCTIONS,

  /** Of 32 bytes, as global memory is asked for them. */
  GLOBAL_SECTORS,
  EXCESS_SECTORS,
  ATOMIC_SECTORS,
  LOCAL_SECTORS,
  DEVICE_MEMORY_BYTES,

  /** The passes through shared memory, which makes one in each cycle. */
  WAVEFRONTS,
  EXCESS_WAVEFRONTS,
  ATOMIC_WAVEFRONTS,

  /** The busiest of a multiprocessor's units. */
  COMPUTE_BUSY,
  DOUBLE_BUSY,
  /** It also converts between floats and doubles. */
  SPECIAL_BUSY,
  TENSOR_BUSY,
  L1_BUSY,
  L2_BUSY,
  DEVICE_MEMORY_BUSY,
  /** In the busiest slice of the second-level cache, since contended addresses are few. */
  ATOMIC_BUSY,

  // The warps' time, in any one unit: all of it, and their waits for global and for shared memory.
  STALLS,
  GLOBAL_STALLS,
  SHARED_STALLS,

  // The tensor cores' operations, by the width of their inputs.
  TENSOR_OPERATIONS_8,
  TENSOR_OPERATIONS_16,
  TENSOR_OPERATIONS_32,
  TENSOR_OPERATIONS_64,

  /** The floating-point operations of the other units, in each cycle. */
  FLOPS_PER_CYCLE,
  PEAK_FLOPS_PER_CYCLE,

  // The percentages of the time that the profiler itself puts down to excess sectors and
  // wavefronts.
  ESTIMATED_UNCOALESCED,
  ESTIMATED_CONFLICTS
}
