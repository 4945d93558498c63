// The product of two matrices, in tiles of shared memory. Arrays arrive as device pointers.
// ==
// "2 by 2" input { [[1f32, 2f32], [3f32, 4f32]] [[5f32, 6f32], [7f32, 8f32]] }
// output { [[19f32, 22f32], [43f32, 50f32]] }
// random input { [1024][1024]f32 [1024][1024]f32 } auto output

constexpr int TILE = 16;

__global__ void tiled(int n, int m, int p, const float *a, const float *b, float *c) {
  __shared__ float left[TILE][TILE], right[TILE][TILE];
  int x = threadIdx.x, y = threadIdx.y;
  int i = blockIdx.y * TILE + y, j = blockIdx.x * TILE + x;
  float sum = 0;
  for (int start = 0; start < m; start += TILE) {
    left[y][x] = i < n && start + x < m ? a[i * m + start + x] : 0;
    right[y][x] = j < p && start + y < m ? b[(start + y) * p + j] : 0;
    __syncthreads();
    for (int k = 0; k < TILE; k++) {
      sum += left[y][k] * right[k][x];
    }
    __syncthreads();
  }
  if (i < n && j < p) {
    c[i * p + j] = sum;
  }
}

#pragma benchline entry main = matmul(n, m, p, a: [n][m]f32, b: [m][p]f32, out c: [n][p]f32)
void matmul(int n, int m, int p, const float *a, const float *b, float *c) {
  dim3 grid((p + TILE - 1) / TILE, (n + TILE - 1) / TILE);
  tiled<<<grid, dim3(TILE, TILE)>>>(n, m, p, a, b, c);
}
