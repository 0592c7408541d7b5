"""R's own language: its generator, factors, frames, contrasts, sums, sorting and printing."""
