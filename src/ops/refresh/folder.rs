//! The folder that the printed script saves its answers in.
//!
//! An empty answer means a cluster with no topics, so a file that was cut or lost must never pass for one. The script
//! keeps an index that has the size of each file, and ends it only when every command has succeeded:
//!
//! ```text
//! brokerplan refresh 1
//! only cluster.events
//! printed 1520 cluster.events-1f0c22aa.layouts.txt
//! not-found cluster.old-90b1e3c4.description.txt
//! finished
//! ```

use std::collections::BTreeMap;

use super::answers::{Answer, Answers};
use super::conclusions::{Conclusions, conclude};
use super::survey::Surveys;
use crate::input::import::Selection;
use crate::model::Estate;
use crate::vocabulary::address::Address;
use crate::vocabulary::diagnostic::{Code, Diagnostic};
use crate::vocabulary::phrases::quoted;
use crate::vocabulary::text;

pub const INDEX: &str = "brokerplan-refresh.txt";
const HEADING: &str = "brokerplan refresh 1";

/// `files` are those of the folder, by their names in it, and one of them is the index.
pub fn read(folder: &str, mut files: BTreeMap<String, Vec<u8>>, estate: &Estate) -> Result<Conclusions, Diagnostic> {
    let refusal = |why: String| {
        let error = Diagnostic::error(Code::InvalidInput, format!("{folder} {why}"));
        error.help("run the script again, and copy the whole folder; nothing was imported")
    };
    let index_bytes = files.remove(INDEX).unwrap_or_default();
    let (index, _) = text::decode_lossily(&index_bytes);
    let lines: Vec<&str> = index.lines().collect();
    let [heading, entries @ .., "finished"] = &lines[..] else {
        return Err(refusal("is half written: its script failed, was stopped, or is still running".into()));
    };
    if *heading != HEADING {
        return Err(refusal("was saved by the script of another version of brokerplan".into()));
    }
    let mut only = Selection::default();
    let mut answers = Answers::default();
    for entry in entries {
        match entry.split_once(' ') {
            Some(("only", address)) => only.0.push(Address::new(address)),
            Some(("not-found", name)) => {
                answers.0.insert(name.to_owned(), Answer::NotFound);
            }
            Some(("printed", rest)) if let Some((size, name)) = rest.split_once(' ') => {
                let bytes = files.remove(name).ok_or_else(|| refusal(format!("has lost {name}")))?;
                if size.parse() != Ok(bytes.len()) {
                    return Err(refusal(format!("has a {name} that was cut or changed after it was saved")));
                }
                answers.0.insert(name.to_owned(), Answer::Printed(bytes));
            }
            _ => return Err(refusal(format!("has a line in {INDEX} that the script didn't write: {}", quoted(entry)))),
        }
    }
    conclude(&Surveys::of(estate, only), answers)
}
