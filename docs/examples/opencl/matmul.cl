// The product of two matrices, with a work item for each element.
// ==
// "2 by 2" input { [[1f32, 2f32], [3f32, 4f32]] [[5f32, 6f32], [7f32, 8f32]] }
// output { [[19f32, 22f32], [43f32, 50f32]] }
// random input { [128][128]f32 [128][128]f32 } auto output

#pragma benchline entry main = matmul(m, p, a: [n][m]f32, b: [m][p]f32, out c: [n][p]f32) global(p, n)
kernel void matmul(int m, int p, global const float *a, global const float *b, global float *c) {
  int i = get_global_id(1), j = get_global_id(0);
  float sum = 0;
  for (int k = 0; k < m; k++) {
    sum += a[i * m + k] * b[k * p + j];
  }
  c[i * p + j] = sum;
}
