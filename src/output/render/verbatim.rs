//! Users' own lines, such as a diff or a heredoc, which can't be wrapped or laid out.

use super::page::{escape_ci_commands, plain};
use crate::vocabulary::phrases::joined;

/// Keeps tabs and line endings, and escapes whatever else a terminal or a CI runner would act on.
pub fn verbatim(text: &str) -> String {
    let safe = |line: &str| {
        let content = line.trim_end_matches(['\r', '\n']);
        let escaped = joined(content.split('\t').map(plain), "\t");
        format!("{}{}", escape_ci_commands(&escaped), &line[content.len()..])
    };
    text.split_inclusive('\n').map(safe).collect()
}
