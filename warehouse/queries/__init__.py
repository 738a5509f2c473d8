"""The questions that only read, for the terminal, the report and the app alike."""
