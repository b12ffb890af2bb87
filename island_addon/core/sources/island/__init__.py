"""An island: a Fourier coast around a branching walk of ridges."""
