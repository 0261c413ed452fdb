"""The map as arrays, and the kernel that spreads fire over it. Nothing outside this folder knows the bits of a cell."""
