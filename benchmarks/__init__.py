"""Measurements of speed (`python -m benchmarks`) and of quality (a script each). Not part of the product."""
