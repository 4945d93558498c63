// ==
// entry: arithmetic
// input { 4194304i64 }

// ==
// entry: memory
// input { 67108864i64 }

/* The most operations and bytes that a device gets through. */
#pragma benchline entry arithmetic<<<n / 256, 256>>>(n: i64, tmp sums: [n]f32) flops(2.0 * 8 * 1024 * n)
#pragma benchline entry memory<<<n / 1024, 256>>>(n: i64, tmp from: [n]f32, tmp to: [n]f32) bytes(8.0 * n)

__global__ void arithmetic(long, float *sums) {
  int at = blockIdx.x * blockDim.x + threadIdx.x;
  float x = sums[at], a = x, b = x + 1, c = x + 2, d = x + 3, e = x + 4, f = x + 5, g = x + 6, h = x + 7;
#pragma unroll 16
  for (int round = 0; round < 1024; round++) {
    a = a * x + 1, b = b * x + 1, c = c * x + 1, d = d * x + 1;
    e = e * x + 1, f = f * x + 1, g = g * x + 1, h = h * x + 1;
  }
  sums[at] = a + b + c + d + e + f + g + h;
}

__global__ void memory(long, const float *from, float *to) {
  int at = blockIdx.x * blockDim.x + threadIdx.x;
  ((float4 *)to)[at] = ((const float4 *)from)[at];
}
