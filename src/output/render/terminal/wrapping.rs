//! Where a line may be broken: at a space, but never within a command or a quoted path, which a reader may copy.

use textwrap::WordSeparator;
use textwrap::core::Word;

/// Quoted text that is longer than this is prose, and may be broken.
const LONGEST_QUOTED: usize = 80;

pub const WORDS: WordSeparator = WordSeparator::Custom(words);

fn words(line: &str) -> Box<dyn Iterator<Item = Word<'_>> + '_> {
    let mut rest = line;
    Box::new(std::iter::from_fn(move || {
        if rest.is_empty() {
            return None;
        }
        let (word, others) = rest.split_at(end_of_word(rest));
        rest = others;
        Some(Word::from(word))
    }))
}

/// Where the second word starts.
fn end_of_word(text: &str) -> usize {
    let mut end = 0;
    while let Some(next) = text[end..].chars().next() {
        if next == ' ' {
            return text.len() - text[end..].trim_start_matches(' ').len();
        }
        end += length_of_quotation(&text[end..]).unwrap_or(next.len_utf8());
    }
    end
}

/// With both of its marks. `None` unless `text` starts with a quotation that is kept whole.
fn length_of_quotation(text: &str) -> Option<usize> {
    if let Some(command) = text.strip_prefix('`') {
        return Some(command.find('`')? + 2);
    }
    let length = text.strip_prefix('"')?.bytes().take(LONGEST_QUOTED).position(|byte| byte == b'"')?;
    Some(length + 2)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn split(line: &str) -> Vec<&str> {
        words(line).map(|word| word.word).collect()
    }

    #[test]
    fn a_command_and_a_quoted_path_are_one_word_each() {
        assert_eq!(
            split("run `a -b c`, or  read \"my é/x.hcl\"."),
            ["run", "`a -b c`,", "or", "read", "\"my é/x.hcl\"."]
        );
    }

    #[test]
    fn a_mark_that_is_never_closed_keeps_nothing_together() {
        assert_eq!(split("a ` b \" c"), ["a", "`", "b", "\"", "c"]);
    }
}
