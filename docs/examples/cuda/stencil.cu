// One step of a three-point stencil. An entry point can launch its kernel itself.
// ==
// "5 cells" input { 0.25f32 [0f32, 0f32, 1f32, 0f32, 0f32] }
// output { [0f32, 0.25f32, 0.5f32, 0.25f32, 0f32] }
// random input { 0.25f32 [16000000]f32 } auto output

#pragma benchline entry main = diffuse<<<(n + 255) / 256, 256>>>(n, rate: f32, rod: [n]f32, out next: [n]f32)
__global__ void diffuse(int n, float rate, const float *rod, float *next) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) {
    next[i] = rod[i] + rate * (rod[max(i - 1, 0)] - 2 * rod[i] + rod[min(i + 1, n - 1)]);
  }
}
