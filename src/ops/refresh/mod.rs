//! Which read-only commands tell the truth about a state, and what their answers come to.
//! Only `run` and `metrics` start them.
//!
//! ```text
//! state ─> surveys ─┬─> inquiry ──────────┬─> answers ─> conclusions ─> batches for `import`
//!                   └─> script ─> folder ─┘
//! ```

mod answers;
mod conclusions;
mod failure;
pub(super) mod folder;
mod inquiry;
mod metrics;
mod progress;
mod query;
mod run;
mod script;
mod survey;

pub(super) use conclusions::Conclusions;
pub use metrics::Metrics;
pub use progress::Progress;
pub use run::{Options, as_script, refresh};
