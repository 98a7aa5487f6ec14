"""The race of scruff against other engines. `benches/race` is its command."""
