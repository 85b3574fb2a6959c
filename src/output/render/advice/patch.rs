//! Edits as a patch for `git apply`. It holds the files' own bytes, line endings included.

use crate::vocabulary::text::unified_hunks;

/// `path` is from the repository's root, so that the patch applies there and in the configuration's own folder.
pub fn patch(path: &str, before: &str, after: &str) -> String {
    let (old, new) = (quoted(&format!("a/{path}")), quoted(&format!("b/{path}")));
    // To git, only LF ends a line.
    let [before, after] = [before, after].map(|text| text.split_inclusive('\n').collect::<Vec<_>>());
    format!("diff --git {old} {new}\n--- {old}\n+++ {new}\n{}", unified_hunks(&before, &after))
}

/// As git quotes a path, with octal escapes.
fn quoted(path: &str) -> String {
    let is_special = |character: char| character.is_ascii_control() || matches!(character, '"' | '\\');
    if !path.contains(is_special) && !path.contains(' ') {
        return path.to_owned();
    }
    let escaped =
        |character| if is_special(character) { format!("\\{:03o}", character as u32) } else { character.into() };
    format!("\"{}\"", path.chars().map(escaped).collect::<String>())
}
