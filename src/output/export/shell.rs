//! Commands for a shell, in which every value is quoted.

use std::fmt::{self, Display};

/// A command on one line up to this long; beyond it, one flag to a line.
const LONGEST_LINE: usize = 110;

/// What the shell takes as one argument.
#[derive(Clone)]
pub struct Word(String);

impl Word {
    /// Shell code, left unquoted. Never pass users' text here.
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
    /// `program` is left unquoted, so it must not hold users' text.
    pub fn new(program: &str) -> Self {
        Self { head: program.to_owned(), flags: Vec::new() }
    }

    pub fn arg(mut self, value: impl Into<Word>) -> Self {
        self.head += &format!(" {}", value.into().0);
        self
    }

    pub fn args<W: Into<Word>>(self, values: impl IntoIterator<Item = W>) -> Self {
        values.into_iter().fold(self, Self::arg)
    }

    /// Joined by `=`, so that a value may start with a dash.
    pub fn flag(self, name: &str, value: impl Into<Word>) -> Self {
        self.switch(&format!("{name}={}", value.into().0))
    }

    pub fn optional(self, name: &str, value: Option<impl Into<Word>>) -> Self {
        match value {
            Some(value) => self.flag(name, value),
            None => self,
        }
    }

    pub fn switch(mut self, name: &str) -> Self {
        self.flags.push(format!("--{name}"));
        self
    }

    pub fn switch_if(self, is_on: bool, name: &str) -> Self {
        if is_on { self.switch(name) } else { self }
    }

    /// Adds `--name` or `--no-name`.
    pub fn toggle(self, name: &str, is_on: bool) -> Self {
        if is_on { self.switch(name) } else { self.switch(&format!("no-{name}")) }
    }

    /// The names of its flags, with their dashes.
    pub fn flag_names(&self) -> impl Iterator<Item = &str> {
        self.flags.iter().filter_map(|flag| flag.split('=').next())
    }

    pub fn one_line(&self) -> String {
        let mut line = self.head.clone();
        for flag in &self.flags {
            line.push(' ');
            line.push_str(flag);
        }
        line
    }
}

impl Display for Command {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let line = self.one_line();
        if line.len() <= LONGEST_LINE {
            return f.write_str(&line);
        }
        f.write_str(&self.head)?;
        for flag in &self.flags {
            write!(f, " \\\n  {flag}")?;
        }
        Ok(())
    }
}
