//! What the commands do: load, decide and save. Nothing here parses an argument or prints.

pub mod refresh;
