//! Makes up names that tell things apart.

use sha2::{Digest, Sha256};

/// Enough to tell one text from another, without showing either.
pub fn fingerprint(text: &str) -> String {
    hex::encode(&Sha256::digest(text)[..4])
}

/// `name`, or else the first of `name_2`, `name_3` and so on that is free, where `_` is the `separator`.
pub fn first_free(name: &str, separator: char, mut is_free: impl FnMut(&str) -> bool) -> String {
    let numbered = (2..).map(|number| format!("{name}{separator}{number}"));
    std::iter::once(name.to_owned()).chain(numbered).find(|it| is_free(it)).unwrap_or_default()
}
