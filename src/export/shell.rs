//! Commands for a shell, in which every value is quoted.

use std::fmt::{self, Display};

/// A command on one line up to this long; beyond it, one flag to a line.
const LONGEST_LINE: usize = 110;

/// What the shell takes as one argument.
#[derive(Clone)]
pub struct Word(String);

impl Word {
    /// For expansions of our own. Never for users' text.
    pub fn code(code: impl Into<String>) -> Self {
        Self(code.into())
    }

    pub fn variable(name: &str) -> Self {
        Self(format!("\"${name}\""))
    }

    pub fn then(self, rest: impl Into<Word>) -> Self {
        Self(self.0 + &rest.into().0)
    }

    pub fn as_code(&self) -> &str {
        &self.0
    }
}

impl<T: Display> From<T> for Word {
    fn from(value: T) -> Self {
        // No argument can hold a NUL.
        let text = value.to_string().replace('\0', "\u{fffd}");
        // Single quotes keep JSON readable, where shlex would escape each double quote.
        let is_plain_json = text.contains('"') && !text.contains('\'');
        Self(if is_plain_json { format!("'{text}'") } else { shlex::try_quote(&text).unwrap_or_default().into_owned() })
    }
}

#[derive(Clone)]
pub struct Command {
    head: String,
    flags: Vec<String>,
}

impl Command {
    /// `program` is our own words.
    pub fn new(program: &str) -> Self {
        Self { head: program.to_owned(), flags: Vec::new() }
    }

    pub fn arg(mut self, value: impl Into<Word>) -> Self {
        self.head += &format!(" {}", value.into().0);
        self
    }

    /// Joined by `=`, so that a value may start with a dash.
    pub fn flag(self, name: &str, value: impl Into<Word>) -> Self {
        self.switch(&format!("{name}={}", value.into().0))
    }

    pub fn optional(self, name: &str, value: Option<impl Into<Word>>) -> Self {
        value.into_iter().fold(self, |command, value| command.flag(name, value))
    }

    pub fn switch(mut self, name: &str) -> Self {
        self.flags.push(format!("--{name}"));
        self
    }

    pub fn switch_if(self, is_on: bool, name: &str) -> Self {
        if is_on { self.switch(name) } else { self }
    }

    /// `--name` or `--no-name`, where there is something to say.
    pub fn toggle(self, name: &str, is_on: Option<bool>) -> Self {
        is_on
            .into_iter()
            .fold(self, |command, is_on| command.switch(&format!("{}{name}", if is_on { "" } else { "no-" })))
    }

    pub fn has_more_than(&self, other: &Self) -> bool {
        self.flags.len() > other.flags.len()
    }

    pub fn one_line(&self) -> String {
        [self.head.as_str()].into_iter().chain(self.flags.iter().map(String::as_str)).collect::<Vec<_>>().join(" ")
    }
}

impl Display for Command {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.one_line() {
            line if line.len() <= LONGEST_LINE => f.write_str(&line),
            _ => {
                f.write_str(&self.head)?;
                self.flags.iter().try_for_each(|flag| write!(f, " \\\n  {flag}"))
            }
        }
    }
}
