//! What to do about a finding.

use crate::vocabulary::dialect::Dialect;
use crate::vocabulary::message::Message;

#[derive(Clone, Debug, Default)]
pub struct Help {
    /// Each is enough by itself. The best comes first.
    pub remedies: Vec<Message>,
    /// These hold whichever remedy is taken.
    pub remarks: Vec<Message>,
}

impl Help {
    /// Leaves out each remedy that the dialect has no way to write.
    pub fn spelled(&self, dialect: Dialect) -> Option<String> {
        let remedies = self.remedies.iter().filter(|remedy| remedy.can_be_written_in(dialect));
        let remedies = remedies.map(|remedy| remedy.spelled(dialect)).reduce(|all, next| format!("{all}; or {next}"));
        let remarks = self.remarks.iter().map(|remark| remark.spelled(dialect));
        remedies.into_iter().chain(remarks).reduce(|all, next| format!("{all}; {next}"))
    }
}
