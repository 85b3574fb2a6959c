//! Every reader, on a whole file and on damaged copies of it. A copy is refused, or reads as the whole one does, as far
//! as any reader could tell: some damage gives another valid file, and each test says how that may differ.
//!
//! Each test takes the readers in turn. `PROPTEST_CASES=5000 cargo test fuzz` goes on for longer.

mod damage;
mod readers;
mod reading;

use std::collections::BTreeSet;
use std::sync::{LazyLock, OnceLock};

use fastrand::Rng;
use similar::TextDiff;

use self::damage::MARK;
use self::readers::{READERS, Reader};
use self::reading::{Fact, Reading};
use crate::support::*;

#[test]
fn a_cut_file_gives_a_part_of_the_whole() {
    compare(damage::cut, |reader, difference| {
        let records_with_other_facts: BTreeSet<_> = difference.new.iter().map(|fact| &fact.record).collect();
        // The record that the cut goes through may end in half a value, or in defaults.
        records_with_other_facts.len() <= if reader.is_open_ended() { reader.reach } else { 0 }
    });
}

#[test]
fn wrapped_lines_change_nothing_and_lose_nothing_in_silence() {
    compare(damage::wrap, |_, difference| difference.new.is_empty() && difference.is_remarked_on);
}

#[test]
fn a_changed_digit_changes_only_its_own_record() {
    compare(damage::change_digit, |reader, difference| difference.is_remarked_on || difference.records <= reader.reach);
}

#[test]
fn a_garbled_value_is_read_as_it_is_written_and_never_as_another() {
    compare(damage::garble, |reader, difference| {
        // Of a secret, only the digest is kept.
        let is_as_written = |fact: &&Fact| format!("{fact:?}").contains(MARK) || fact.value.contains("sha256:");
        difference.is_remarked_on || (difference.new.iter().any(is_as_written) && difference.records <= reader.reach)
    });
}

#[test]
fn a_null_takes_no_other_value_with_it() {
    compare(damage::nullify, |reader, difference| {
        let lost_of = |record: &String| difference.lost.iter().filter(|fact| fact.record == *record).count();
        let is_alone = difference.lost.iter().all(|fact| lost_of(&fact.record) == 1);
        difference.is_remarked_on || (is_alone && difference.records <= reader.reach)
    });
}

#[test]
fn a_scrambled_file_is_read_or_refused_by_every_command() {
    for Case { reader, text, .. } in cases(damage::scramble) {
        let is_read = Reading::of(reader, &repo_with(reader, &text)).is_some();
        assert_eq!(succeeds(&repo_with(reader, &text), &reader.line), is_read, "as text and as JSON:\n{text}");
        for line in reader.other_lines {
            succeeds(&repo_with(reader, &text), line);
        }
    }
}

/// If it fails, it must say why.
fn succeeds(repo: &Repo, line: &str) -> bool {
    let run = repo.run(line);
    match run.code {
        // What was written must be readable again.
        0 if line.starts_with("import ") => {
            repo.ok("show");
            repo.write("probe.csv", "topic,produce\nprobe,1MB/s\n");
            for usage in ["new.json", "brokerplan.usage.json"].iter().filter(|it| repo.path(it).exists()) {
                repo.ok(&format!("import probe.csv --dry-run --usage {usage}"));
            }
        }
        0 => {}
        1 => assert!(run.err.lines().any(|line| line.starts_with("error: ")), "no error is given: {run:?}"),
        2 if line.starts_with("fmt") => assert!(run.err.contains("error: syntax"), "{run:?}"),
        _ => panic!("an unexpected exit code: {run:?}"),
    }
    run.code == 0
}

type Damage = fn(&Reader, &str, &mut Rng) -> Option<String>;

struct Case {
    reader: &'static Reader,
    whole: &'static Whole,
    text: String,
}

struct Whole {
    text: String,
    reading: Reading,
}

fn cases(damage: Damage) -> impl Iterator<Item = Case> {
    static WHOLES: LazyLock<Vec<OnceLock<Whole>>> = LazyLock::new(|| READERS.iter().map(|_| OnceLock::new()).collect());
    let seeds = 0..seeded(READERS.len() as u32).cases;
    seeds.zip(READERS.iter().zip(&*WHOLES).cycle()).filter_map(move |(seed, (reader, whole))| {
        let whole = whole.get_or_init(|| Whole::of(reader));
        Some(Case { reader, whole, text: damage(reader, &whole.text, &mut Rng::with_seed(seed.into()))? })
    })
}

impl Whole {
    fn of(reader: &Reader) -> Self {
        let repo = reader.repo();
        let text = repo.read(reader.file);
        let reading = Reading::of(reader, &repo).filter(|reading| !reading.facts.is_empty());
        Self { text, reading: reading.unwrap_or_else(|| panic!("`{}` reads nothing", reader.line)) }
    }
}

fn repo_with(reader: &Reader, text: &str) -> Repo {
    let repo = reader.repo();
    repo.write(reader.file, text);
    repo
}

/// How the reading of a damaged file differs from that of the whole one.
#[derive(Debug)]
struct Difference<'a> {
    lost: Vec<&'a Fact>,
    new: Vec<&'a Fact>,
    /// How many of the whole file's records have changed or are gone. One that has only another name doesn't count.
    records: usize,
    /// The command says something that it doesn't say of the whole file.
    is_remarked_on: bool,
}

impl<'a> Difference<'a> {
    fn between(whole: &'a Reading, damaged: &'a Reading) -> Self {
        let (before, after) = (whole.records(), damaged.records());
        let touched: BTreeSet<&str> = whole.facts.symmetric_difference(&damaged.facts).map(|it| &*it.record).collect();
        let changed = touched.iter().filter(|record| before.contains(*record) && after.contains(*record));
        Self {
            lost: whole.facts.difference(&damaged.facts).collect(),
            new: damaged.facts.difference(&whole.facts).collect(),
            records: changed.count() + before.len().saturating_sub(after.len()),
            is_remarked_on: !damaged.remarks.is_subset(&whole.remarks),
        }
    }
}

/// `is_fair` judges each copy that is read, and that gives other facts than the whole file.
fn compare(damage: Damage, is_fair: fn(&Reader, &Difference) -> bool) {
    let mut misreads = String::new();
    for Case { reader, whole, text } in cases(damage) {
        let Some(damaged) = Reading::of(reader, &repo_with(reader, &text)) else { continue };
        let difference = Difference::between(&whole.reading, &damaged);
        let is_done_without = reader.is_optional() && difference.is_remarked_on;
        if damaged.facts != whole.reading.facts && !is_done_without && !is_fair(reader, &difference) {
            let edit = TextDiff::from_lines(&whole.text, &text).unified_diff().context_radius(0).to_string();
            misreads += &format!("{} in `{}`\n{edit}{difference:?}\n\n", reader.file, reader.line);
        }
    }
    assert!(misreads.is_empty(), "{misreads}");
}
