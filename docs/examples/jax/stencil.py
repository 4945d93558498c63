# Heat spreading round a ring. A parameter annotated as int is a constant of the compiled code.
# ==
# "5 cells" input { 1 [0f32, 0f32, 1f32, 0f32, 0f32] }
# output { [0f32, 0.25f32, 0.5f32, 0.25f32, 0f32] }
# random input { 4 [200000]f32 } auto output

import jax
import jax.numpy as jnp


def main(steps: int, ring: jax.Array) -> jax.Array:
    for _ in range(steps):
        ring = (jnp.roll(ring, 1) + 2 * ring + jnp.roll(ring, -1)) / 4
    return ring
