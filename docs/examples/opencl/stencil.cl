// One step of a three-point stencil, in work groups of 64.
// ==
// "5 cells" input { 0.25f32 [0f32, 0f32, 1f32, 0f32, 0f32] }
// output { [0f32, 0.25f32, 0.5f32, 0.25f32, 0f32] }
// random input { 0.25f32 [1000000]f32 } auto output

#pragma benchline entry main = diffuse(n, rate: f32, rod: [n]f32, out next: [n]f32) \
    global((n + 63) / 64 * 64) local(64)
kernel void diffuse(int n, float rate, global const float *rod, global float *next) {
  int i = get_global_id(0);
  if (i < n) {
    next[i] = rod[i] + rate * (rod[max(i - 1, 0)] - 2 * rod[i] + rod[min(i + 1, n - 1)]);
  }
}
