"""What compiled code shares: buffers, and NumPy arrays as C pointers."""
