"""The recipes of the sweep, a file a family. docs/dev/oracle.md tells how to add one."""
