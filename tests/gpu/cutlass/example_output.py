"""What the programs of examples/cutlass must print, by NumPy."""

import numpy as np

A = (np.arange(48 * 16) % 7).reshape(48, 16)
B = (np.arange(16 * 32) % 5).reshape(16, 32)


def line(label, values):
    return f"{label}: {' '.join(map(str, values.flat[:6]))} ... sum {values.sum()}\n"


ON_HOST = line("A * A, element by element", A * A)
ON_GPU = line("-(A B)", -(A @ B))
