//! How far a refresh has got, for whoever is waiting.

pub enum Progress<'a> {
    Started,
    Asked {
        about: &'a str,
        has_answer: bool,
    },
    /// As "listing the metrics of cluster.events".
    Measuring(&'a str),
}
