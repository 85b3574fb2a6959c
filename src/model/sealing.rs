//! A secret is sealed as it is read: its digest takes its place, so a change to it still shows.
//!
//! Sealing what is sealed changes nothing, so a record, a listing and a generated block all compare as equal.

use std::ops::Range;

use sha2::{Digest, Sha256};

const OPENING: &str = "(secret sha256:";
const DIGEST_BYTES: usize = 8;

/// Whether a digest stands in for all or some of `text`. No cloud may be sent it.
pub fn is_sealed(text: &str) -> bool {
    text.contains(OPENING)
}

/// `context` keeps one secret from having the same digest wherever it is used.
pub(super) fn sealed(secret: &str, context: &str) -> String {
    let digest = Sha256::new().chain_update(context).chain_update([0]).chain_update(secret).finalize();
    format!("{OPENING}{})", hex::encode(&digest[..DIGEST_BYTES]))
}

/// True if `text` had a URI with credentials.
pub(super) fn seal_credentials(text: &mut String) -> bool {
    if !text.contains("://") || is_sealed(text) {
        return false;
    }
    let seal = |word: &str| match credentials(word) {
        Some(Range { start, end }) => {
            let (before, after) = (&word[..start], &word[end..]);
            format!("{before}{}{after}", sealed(&word[start..end], &format!("{before}{after}")))
        }
        None => word.to_owned(),
    };
    *text = text.split_inclusive(char::is_whitespace).map(seal).collect();
    is_sealed(text)
}

/// For a line of source, in which every position must stay: each byte of a URI's credentials becomes a star.
pub fn masked(line: &str) -> String {
    let mask = |word: &str| match credentials(word) {
        Some(Range { start, end }) => format!("{}{}{}", &word[..start], "*".repeat(end - start), &word[end..]),
        None => word.to_owned(),
    };
    line.split_inclusive(char::is_whitespace).map(mask).collect()
}

/// Of `SCHEME://USER:PASSWORD@HOST` or `SCHEME://TOKEN@HOST`. A password may have `/` and `@` in it, unescaped.
fn credentials(uri: &str) -> Option<Range<usize>> {
    let start = uri.find("://")? + "://".len();
    let end = uri.rfind('@').filter(|&end| end > start)?;
    let user_info = &uri[start..end];
    match user_info.split_once(':') {
        Some((user, _)) if !user.contains('/') => Some(start + user.len() + 1..end),
        None if !user_info.contains('/') => Some(start..end),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn after_sealing(text: &str) -> String {
        let mut text = text.to_owned();
        seal_credentials(&mut text);
        text
    }

    #[test]
    fn credentials_are_sealed_once_however_they_are_written() {
        for secret in ["me:hunter2", ":hunter2", "hunter2", "me:a/hunter2+b", "me:a@hunter2", "me:a:hunter2"] {
            let uri = after_sealing(&format!("https://{secret}@registry.example.com:8081/v1"));
            assert!(is_sealed(&uri) && !uri.contains("hunter2"), "{uri}");
            assert!(uri.ends_with(")@registry.example.com:8081/v1"), "{uri}");
            assert_eq!(after_sealing(&uri), uri);
        }
    }

    #[test]
    fn other_text_stays_as_it_is() {
        for text in ["https://example.com:8081/v1", "https://example.com/@me", "see https://a.b:1 or ask me@a.b"] {
            assert_eq!(after_sealing(text), text);
        }
    }
}
