//! The working directory: every read, write, lock and call of another program.

mod edits;
mod exports;
mod files;
pub mod git;
mod inputs;
mod links;
mod lock;
mod process;
mod state_file;
pub mod tools;
mod usage_file;
mod writes;

pub use edits::{Edit, is_within_folder, rewrite};
pub use exports::replace_export;
pub use files::{
    Disk, Found, STANDARD_INPUT, at, enter, read_folder, read_input, read_input_up_to, relative_name, visible_paths,
};
pub use inputs::{reserve, would_overwrite};
pub use links::{followed, is_same_file, place};
pub use lock::Lock;
pub use process::{environment, now};
pub use state_file::{Locked, StateFile};
pub use usage_file::UsageFile;
pub use writes::{append, write, write_new, write_with};
