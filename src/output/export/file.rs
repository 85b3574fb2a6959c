//! The files of an export, and how a later export knows them.

/// A relative path, and its text.
pub type File = (String, String);

pub const SCRIPT: &str = "apply.sh";
pub const SCRIPT_SIGNATURE: &str = "# Written by `brokerplan export script`.";
/// Kafka's own tools put no line break here, so it also marks the file as ours.
pub const BATCH_OPENING: &str = "{\"version\":1,\"partitions\":[\n";
/// The script puts this first in its journal when it ends. Left there, that journal would make a later script for the
/// same change skip every step.
const CLOSED_JOURNAL_OPENING: &str = "The script ran to its end.";

/// True if an earlier export wrote the file, judging by its name and its first bytes.
pub fn was_exported(name: &str, opening: &str) -> bool {
    if name == SCRIPT {
        return opening.contains(SCRIPT_SIGNATURE);
    }
    if name.starts_with("apply-") && name.ends_with(".journal") {
        return opening.starts_with(CLOSED_JOURNAL_OPENING);
    }
    let is_batch =
        name.strip_suffix(".json").is_some_and(|stem| stem.trim_end_matches(".rollback").parse::<u32>().is_ok());
    is_batch && opening.replace('\r', "").starts_with(BATCH_OPENING)
}
