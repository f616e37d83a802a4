"""What every benchmark shares: how to time, to run the programs, and to write a table."""
