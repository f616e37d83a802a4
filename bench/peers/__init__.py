"""Other programs, each set to the same work as Evocade and tuned as far as we know how."""

import os

# The widest vectors, and each loop compiled whole. They make JAX's CartPole thrice as fast.
os.environ["XLA_FLAGS"] = (
    "--xla_cpu_prefer_vector_width=512"
    " --xla_backend_extra_options=xla_cpu_small_while_loop_byte_threshold=100000000"
)
