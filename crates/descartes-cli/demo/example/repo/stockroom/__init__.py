"""Sets stock aside for customers while they pay."""
