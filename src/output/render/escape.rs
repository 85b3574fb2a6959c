//! Keeps users' text from acting on a terminal or a CI runner.

use std::borrow::Cow;

use crate::vocabulary::phrases::joined;

/// Escapes each character that would move the cursor, or recolour or reorder the text after it.
pub fn plain(text: &str) -> Cow<'_, str> {
    if !text.contains(controls_the_terminal) {
        return text.into();
    }
    let mut escaped = String::with_capacity(text.len());
    for character in text.chars() {
        if controls_the_terminal(character) {
            escaped.extend(character.escape_default());
        } else {
            escaped.push(character);
        }
    }
    escaped.into()
}

fn controls_the_terminal(character: char) -> bool {
    character.is_control() || matches!(character, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// Escapes `##[` and a leading `::`, which CI runners would run as commands.
pub fn escape_ci_commands(line: &str) -> Cow<'_, str> {
    let mut line = Cow::from(line);
    if line.contains("##[") {
        line = line.replace("##[", "##\\[").into();
    }
    if line.trim_start().starts_with("::") {
        line = line.replacen("::", "\\::", 1).into();
    }
    line
}

/// Writes sentences and commands one to a line. They are escaped, since they may hold users' names.
pub fn lines(lines: &[String]) -> String {
    lines.iter().map(|line| format!("{}\n", escape_ci_commands(&plain(line)))).collect()
}

/// For users' own lines, such as a diff or a heredoc, which can't be laid out. It keeps tabs and line endings.
pub fn verbatim(text: &str) -> String {
    let safe = |line: &str| {
        let content = line.trim_end_matches(['\r', '\n']);
        let escaped = joined(content.split('\t').map(plain), "\t");
        format!("{}{}", escape_ci_commands(&escaped), &line[content.len()..])
    };
    text.split_inclusive('\n').map(safe).collect()
}
