//! Files for other tools to run or read: Kafka's reassignments, a shell script, and HCL.

mod file;
pub mod hcl;
mod hcl_addresses;
mod hcl_layout;
pub mod reassignment;
pub mod script;
pub mod shell;
pub mod variables;

pub use self::file::{SCRIPT, was_exported};
