"""Read and follow many jobs at once, on two threads and with one copy of the knowledge."""
