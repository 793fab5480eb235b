"""The recipes of the sweep, a file a family. docs/oracle.md tells how to add one."""
