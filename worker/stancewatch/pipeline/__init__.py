"""The two operations: `accept` takes events in, and `work` does the tasks that they cause."""
