"""What every step runs on: memory, threads, jobs, messages, progress and atomic files."""
