"""What jit gains in JAX. Run it with `warpgauge run jax_gelu.py`."""

import jax

import warpgauge


def gelu(x: jax.Array) -> jax.Array:
    return x * (1 + jax.lax.erf(x / 2**0.5)) / 2


compiled = jax.jit(gelu)


@warpgauge.benchmark(n=[2**22])
def activation(c: warpgauge.Case, n: int) -> None:
    x = jax.random.normal(jax.random.key(c.seed), (n,))  # JAX's arrays are immutable, so the set-up draws them
    c.bytes(2 * x.nbytes)
    c.variant("jit", lambda: compiled(x))
    c.reference("eager", lambda: gelu(x))
