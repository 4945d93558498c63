// The product of two matrices, in the loop order that a compiler can vectorise.
// ==
// random input { [128][128]f32 [128][128]f32 } auto output

#include <stdint.h>

#pragma benchline entry main = matmul(n, m, p, a: [n][m]f32, b: [m][p]f32, out c: [n][p]f32)
void matmul(int64_t n, int64_t m, int64_t p, const float *restrict a, const float *restrict b,
            float *restrict c) {
  for (int64_t i = 0; i < n; i++) {
    for (int64_t k = 0; k < m; k++) {
      for (int64_t j = 0; j < p; j++) {
        c[i * p + j] += a[i * m + k] * b[k * p + j];
      }
    }
  }
}
