//! The layers that placement needs. The product has no library, so each benchmark compiles them itself.

#![allow(unused, reason = "a benchmark calls little of this")]

#[path = "../../src/knowledge/mod.rs"]
pub mod knowledge;
#[path = "../../src/model/mod.rs"]
pub mod model;
#[path = "../../src/vocabulary/mod.rs"]
pub mod vocabulary;
