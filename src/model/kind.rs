//! The three kinds of resource.

use crate::vocabulary::keyword::keywords;

keywords! {
    pub enum Kind {
        Cluster = "cluster",
        Topic = "topic",
        Esm = "esm",
    }
}

impl Kind {
    pub fn noun(self) -> &'static str {
        match self {
            Self::Cluster => "cluster",
            Self::Topic => "topic",
            Self::Esm => "ESM",
        }
    }
}
