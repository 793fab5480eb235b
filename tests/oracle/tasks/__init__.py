"""Has the toolkits themselves prepare pictures and read outputs. See docs/dev/oracle-tasks.md."""
