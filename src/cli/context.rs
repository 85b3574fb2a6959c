//! What every command is given.

use super::streams::Streams;
use crate::ops::Workspace;

pub struct Context {
    pub workspace: Workspace,
    pub streams: Streams,
}
