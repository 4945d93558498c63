// One step of a five-point stencil. The border stays zero.
// ==
// random input { [256][256]f32 } auto output

#include "grid.h"

#pragma benchline entry main = blur(rows, columns, in: [rows][columns]f32, out next: [rows][columns]f32)
void blur(int rows, int columns, const float *restrict in, float *restrict next) {
  for (int i = 1; i < rows - 1; i++) {
    for (int j = 1; j < columns - 1; j++) {
      float around = AT(in, i - 1, j) + AT(in, i + 1, j) + AT(in, i, j - 1) + AT(in, i, j + 1);
      AT(next, i, j) = 0.2f * (AT(in, i, j) + around);
    }
  }
}
