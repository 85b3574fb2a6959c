//! Placement by disk: evens out the bytes that the brokers hold, and copies as few as it can.
//!
//! `shares` says how much each broker should hold, and `search` moves replicas from the brokers above their share to
//! those below it. The search ends only when it has no move left, so the plan after an apply finds none either.

mod search;
mod shares;

pub use search::{Moves, balance_bytes};
pub use shares::{ByteCount, bytes_per_broker};
