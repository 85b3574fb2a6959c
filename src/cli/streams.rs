//! The standard streams.

use std::io::{self, BufRead, IsTerminal, Read, Write};

use anstream::stream::RawStream;
use anstream::{AutoStream, ColorChoice};
use serde::Serialize;
use terminal_size::Width;

use crate::output::render::TextStyle;
use crate::vocabulary::diagnostic::{Code, Diagnostic};
use crate::vocabulary::json;

/// The width of what is piped, so that it is the same on every machine.
const PIPED_WIDTH: usize = 100;
const NARROWEST: usize = 40;

pub struct Streams {
    pub no_color: bool,
}

impl Streams {
    fn style(&self, stream: &(impl RawStream + IsTerminal), verbose: bool) -> TextStyle {
        let is_terminal = IsTerminal::is_terminal(stream);
        let width = match terminal_size::terminal_size() {
            Some((Width(columns), _)) if is_terminal => usize::from(columns).max(NARROWEST),
            _ => PIPED_WIDTH,
        };
        let color = is_terminal && !self.no_color && AutoStream::choice(stream) != ColorChoice::Never;
        TextStyle { width, color, verbose }
    }

    pub fn out_style(&self, verbose: bool) -> TextStyle {
        self.style(&io::stdout(), verbose)
    }

    pub fn err_style(&self, verbose: bool) -> TextStyle {
        self.style(&io::stderr(), verbose)
    }

    pub fn out(&self, text: &str) -> Result<(), Diagnostic> {
        self.out_with(|stdout| stdout.write_all(text.as_bytes()))
    }

    pub fn out_json(&self, document: &impl Serialize) -> Result<(), Diagnostic> {
        self.out_with(|stdout| json::write(stdout, document))
    }

    /// A reader that has stopped reading is no failure.
    fn out_with(&self, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<(), Diagnostic> {
        let mut stdout = AutoStream::always(io::stdout().lock());
        match write(&mut stdout).and_then(|()| stdout.flush()) {
            Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
                Err(Diagnostic::error(Code::Io, format!("can't write the output: {error}")))
            }
            _ => Ok(()),
        }
    }

    /// If this fails, there is nowhere left to say so.
    pub fn err(&self, text: &str) {
        let _ = AutoStream::always(io::stderr().lock()).write_all(text.as_bytes());
    }

    pub fn has_typist(&self) -> bool {
        io::stdin().is_terminal()
    }

    /// The line that is typed, without its line break. `None` at the end of the input.
    pub fn prompt(&self, prompt: &str) -> Option<String> {
        self.err(prompt);
        let mut line = Vec::new();
        if io::stdin().lock().read_until(b'\n', &mut line).unwrap_or_default() == 0 {
            self.err("\n");
            return None;
        }
        Some(crate::vocabulary::text::decode_lossily(&line).0.trim_end_matches('\n').to_owned())
    }

    /// Empty if there is nobody to answer.
    pub fn ask(&self, question: &str) -> String {
        const LONGEST_ANSWER: u64 = 1_000;
        self.err(question);
        let mut answer = Vec::new();
        let _ = io::stdin().lock().take(LONGEST_ANSWER).read_until(b'\n', &mut answer);
        if !self.has_typist() {
            self.err("\n");
        }
        crate::vocabulary::text::decode_lossily(&answer).0.trim().to_owned()
    }
}
