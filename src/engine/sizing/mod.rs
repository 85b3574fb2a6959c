//! What size would work. The plan's help, the advice and the report all ask here, so they can't disagree.

pub mod disk;
mod follow;
pub mod google;
pub mod mapping;
pub mod msk;
mod rehearsal;
mod strain;

pub use follow::follow;
pub use rehearsal::Rehearsal;
pub use strain::Strain;
