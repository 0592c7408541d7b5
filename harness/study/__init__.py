"""What is run, as plain values: data, models, methods, cells, probes, inputs and replies."""
