"""Ways to find coefficients, one file a method. The iterative ones yield Steps."""
