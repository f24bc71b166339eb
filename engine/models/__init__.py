"""The ranking algorithms. Each implements `algorithm.Algorithm`."""
