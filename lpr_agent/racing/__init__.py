"""Sets up and runs races: parameters, processes, lockstep and free-running, and many seeds."""
