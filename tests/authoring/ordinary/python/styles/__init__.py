"""Ways to write a name. No `import` statement names this package or its modules."""
