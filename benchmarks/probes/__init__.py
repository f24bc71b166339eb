"""Programs that time something from inside a process of their own, and print what they find as JSON."""
