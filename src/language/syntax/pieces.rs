//! Parses a long file piece by piece, on two threads. Parsing is the largest part of such a file's plan.

use std::sync::mpsc;
use std::thread;

use hcl::edit::parser;
use hcl::edit::structure::Body;

use crate::vocabulary::diagnostic::Diagnostic;
use crate::vocabulary::limits;

/// How far the second thread may get ahead. Each parsed piece takes much memory.
const PIECES_AHEAD: usize = 2;

/// Gives `take` each piece between `cuts`, in order, with the offset at which it starts.
pub fn parse_each(
    text: &str,
    cuts: &[usize],
    mut take: impl FnMut(usize, Result<Body, parser::Error>) -> Result<(), Diagnostic>,
) -> Result<(), Diagnostic> {
    let bounds = [&[0], cuts, &[text.len()]].concat();
    let count = bounds.len() - 1;
    let parse = |number: usize| parser::parse_body(&text[bounds[number]..bounds[number + 1]]);
    thread::scope(|scope| {
        let (sender, odd_pieces) = mpsc::sync_channel(PIECES_AHEAD);
        if count > 1 {
            let parse_odd_pieces = move || (1..count).step_by(2).all(|number| sender.send(parse(number)).is_ok());
            // If it can't be started, nothing is received, and this thread parses every piece.
            let _ = thread::Builder::new().stack_size(limits::STACK_BYTES).spawn_scoped(scope, parse_odd_pieces);
        }
        (0..count).try_for_each(|number| {
            let received = if number % 2 == 1 { odd_pieces.recv().ok() } else { None };
            take(bounds[number], received.unwrap_or_else(|| parse(number)))
        })
    })
}
