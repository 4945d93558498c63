// The kernels with which "benchline doctor" measures a machine's noise.
// ==
// entry: arithmetic
// "bound by arithmetic" input { 200000i64 }

// ==
// entry: memory
// "bound by memory" random input { [2000000]u32 }

#include <stdint.h>

#pragma benchline entry arithmetic(steps: i64) -> u64
uint64_t arithmetic(int64_t steps) {
  uint64_t x = 1;
  for (int64_t i = 0; i < steps; i++) {
    x ^= x << 13;
    x ^= x >> 7;
  }
  return x;
}

#pragma benchline entry memory(n, xs: [n]u32) -> u32
uint32_t memory(int64_t n, const uint32_t *xs) {
  uint32_t sum = 0;
  for (int64_t i = 0; i < n; i += 8) {
    sum += xs[i];
  }
  return sum;
}
