//! The arguments as they were typed, before clap reads them.

use std::ffi::OsString;

/// Turns Terraform's `-auto-approve` and `-out=p` into `--auto-approve` and `--out=p`.
pub fn with_two_dashes(arguments: impl Iterator<Item = OsString>) -> Vec<OsString> {
    let mut takes_flags = true;
    let respell = |argument: OsString| {
        takes_flags &= argument != "--";
        let name = argument.to_str().and_then(|text| text.strip_prefix('-')?.split('=').next());
        let is_long =
            name.is_some_and(|name| name.len() > 2 && name.starts_with(|first: char| first.is_ascii_lowercase()));
        if takes_flags && is_long { [OsString::from("-"), argument].into_iter().collect() } else { argument }
    };
    arguments.map(respell).collect()
}

pub fn asks_for_json(arguments: &[OsString]) -> bool {
    arguments.iter().any(|argument| argument.eq_ignore_ascii_case("--format=json"))
        || arguments.windows(2).any(|pair| pair[0] == "--format" && pair[1].eq_ignore_ascii_case("json"))
}
