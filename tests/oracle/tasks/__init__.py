"""Has the toolkits themselves prepare pictures and read outputs. See docs/oracle-tasks.md."""
