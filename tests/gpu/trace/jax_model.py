"""A JAX model that knows nothing of tracing. JAX looks cuDNN up with dlsym."""

import jax
import jax.numpy as jnp


def loss(images, kernel, q, k, v):
    features = jax.lax.conv(images, kernel, (1, 1), "SAME")
    attended = jax.nn.dot_product_attention(
        q, k, v, is_causal=True, implementation="cudnn"
    )
    return jnp.square(features).sum() + jnp.square(attended).sum()


images, kernel = jnp.ones((8, 16, 12, 10)), jnp.ones((32, 16, 3, 3))
q = jnp.ones((2, 128, 4, 64), jnp.bfloat16)
step = jax.jit(jax.value_and_grad(loss, argnums=range(5)))
for _ in range(3):
    value, _ = jax.block_until_ready(step(images, kernel, q, q, q))
print(value)
