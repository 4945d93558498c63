# The softmax of each row, which XLA fuses into few kernels.
# ==
# "two rows" input { [[0f32, 0f32], [0f32, 1.0986123f32]] }
# output { [[0.5f32, 0.5f32], [0.25f32, 0.75f32]] }
# random input { [1024][512]f32 } auto output

import jax
import jax.numpy as jnp


def main(logits: jax.Array) -> jax.Array:
    weights = jnp.exp(logits - logits.max(axis=1, keepdims=True))
    return weights / weights.sum(axis=1, keepdims=True)
