//! Every reader, on real files with random damage: it works or refuses, in JSON, and never panics.
//!
//! `PROPTEST_CASES=50000 cargo test --release fuzz` searches further.

use proptest::prelude::*;
use proptest::sample::{Index, select};
use regex::Regex;

use crate::support::*;

const IMPORT: &str = "import cluster.json topics.json describe.txt log-dirs.txt esms.json --generate-config main.hcl";
const FORMAT_1: &str = "tests/fixtures/format-1";
const READERS: [(&str, &str, &str); 18] = [
    (FORMAT_1, "main.hcl", "plan"),
    (FORMAT_1, "main.hcl", "advise"),
    (FORMAT_1, STATE, "plan"),
    (FORMAT_1, STATE, "show"),
    (FORMAT_1, "saved.plan", "show saved.plan"),
    (FORMAT_1, "saved.plan", "export script --out run --plan saved.plan"),
    ("examples/monorepo", "modules/team/main.hcl", "plan --var-file prod.tfvars"),
    ("examples/monorepo", "teams/search.yaml", "plan --var-file prod.tfvars"),
    ("examples/monorepo", "prod.tfvars", "plan --var-file prod.tfvars"),
    ("examples/spike", "sale.csv", "simulate billing --traffic sale.csv --svg sale.svg"),
    ("examples/spike", "main.hcl", "simulate billing --traffic sale.csv"),
    ("examples/beside-terraform", "tfplan.json", "plan --terraform tfplan.json"),
    ("tests/fixtures/terraform", "change.json", "plan --terraform change.json"),
    ("examples/adopt", "cluster.json", IMPORT),
    ("examples/adopt", "topics.json", IMPORT),
    ("examples/adopt", "describe.txt", IMPORT),
    ("examples/adopt", "log-dirs.txt", IMPORT),
    ("examples/adopt", "esms.json", IMPORT),
];
const NUMBERS: [&str; 12] =
    ["0", "1", "2", "-1", "0.5", "1e-9", "40", "2147483647", "4294967295", "18446744073709551615", "7e28", "1e400"];
const TOKENS: [&str; 16] =
    ["", "null", "true", "[]", "{}", "\"\"", "\"é\"", "é", "\"", "${", "<<E\n", "/*", "\n", ",", "[", "\0"];

#[derive(Clone, Debug)]
enum Damage {
    Number(&'static str),
    Token(&'static str),
    /// Another token of the file.
    Copy(Index),
}

fn damaged(text: &str, at: Index, damage: &Damage) -> String {
    let pattern = if matches!(damage, Damage::Number(_)) { r"\d+" } else { r#""[^"\n]*"|[\w.]+|\S"# };
    let tokens: Vec<_> = Regex::new(pattern).unwrap().find_iter(text).collect();
    if tokens.is_empty() {
        return text.to_owned();
    }
    let new = match damage {
        Damage::Number(new) | Damage::Token(new) => new,
        Damage::Copy(other) => other.get(&tokens).as_str(),
    };
    format!("{}{new}{}", &text[..at.get(&tokens).start()], &text[at.get(&tokens).end()..])
}

fn damages() -> impl Strategy<Value = Damage> {
    prop_oneof![2 => select(&NUMBERS).prop_map(Damage::Number), 1 => select(&TOKENS).prop_map(Damage::Token), 1 => any::<Index>().prop_map(Damage::Copy)]
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn a_damaged_file_is_read_or_refused((folder, name, line) in select(&READERS), damages in prop::collection::vec((any::<Index>(), damages()), 1..4)) {
        let repo = Repo::copy_of(folder);
        let text = damages.iter().fold(repo.read(name), |text, (at, damage)| damaged(&text, *at, damage));
        repo.write(name, &text);
        let run = repo.run(line);
        prop_assert!(run.code == 0 || (run.code == 1 && run.err.contains("error")), "{run:?}");
        if line == IMPORT && run.code == 0 {
            repo.ok("show");
        }
    }
}
