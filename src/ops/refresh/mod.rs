//! Which read-only commands tell the truth about a state, and what their answers come to. Nothing here runs one.
//!
//! ```text
//! state ─> surveys ─┬─> inquiry ──────────┬─> answers ─> conclusions ─> batches for `import`
//!                   └─> script ─> folder ─┘
//! ```

mod answers;
mod conclusions;
mod failure;
pub mod folder;
mod inquiry;
mod query;
pub mod script;
mod survey;

pub use conclusions::{Conclusions, conclude};
pub use inquiry::{Environment, Inquiry};
pub use survey::Surveys;
