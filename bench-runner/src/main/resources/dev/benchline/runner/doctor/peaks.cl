// ==
// entry: arithmetic
// input { 65536i64 }

// ==
// entry: memory
// input { 67108864i64 }

/* The most operations and bytes that a device gets through. */
#pragma benchline entry arithmetic(n: i64, tmp sums: [16 * n]f32) global(n) flops(2.0 * 16 * 8 * 256 * n)
#pragma benchline entry memory(n: i64, tmp from: [n]f32, tmp to: [n]f32) global(n / 4) bytes(8.0 * n)

kernel void arithmetic(long n, global float16 *sums) {
  float16 x = sums[get_global_id(0)], a = x, b = x + 1, c = x + 2, d = x + 3, e = x + 4, f = x + 5, g = x + 6, h = x + 7;
  for (int round = 0; round < 256; round++) {
    a = a * x + 1, b = b * x + 1, c = c * x + 1, d = d * x + 1;
    e = e * x + 1, f = f * x + 1, g = g * x + 1, h = h * x + 1;
  }
  sums[get_global_id(0)] = a + b + c + d + e + f + g + h;
}

kernel void memory(long n, global const float4 *from, global float4 *to) { to[get_global_id(0)] = from[get_global_id(0)]; }
