//! What is wrong with a file that holds a table.

use crate::vocabulary::diagnostic::{Code, Diagnostic};

pub struct FileError {
    /// `None` if it is about the whole file.
    row: Option<usize>,
    code: Code,
    problem: String,
    help: String,
}

impl FileError {
    pub fn in_row(row: usize, problem: impl Into<String>, help: impl Into<String>) -> Self {
        Self { row: Some(row), code: Code::InvalidInput, problem: problem.into(), help: help.into() }
    }

    pub fn in_file(problem: &str, help: &str) -> Self {
        Self { row: None, code: Code::InvalidInput, problem: problem.into(), help: help.into() }
    }

    pub fn with_code(self, code: Code) -> Self {
        Self { code, ..self }
    }

    pub fn into_diagnostic(self, file_name: &str) -> Diagnostic {
        let Self { row, code, problem, help } = self;
        let diagnostic = match row {
            Some(row) => Diagnostic::error(code, format!("row {row} of {file_name}: {problem}")).on_line(row),
            None => Diagnostic::error(code, format!("{file_name}: {problem}")),
        };
        diagnostic.help(help).in_file(file_name)
    }
}
