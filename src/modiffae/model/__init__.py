"""Networks, diffusion, heads and the saved model."""
