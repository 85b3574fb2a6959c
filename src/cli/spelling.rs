//! The arguments as they were typed, before clap reads them.

use std::ffi::{OsStr, OsString};

/// Turns Terraform's `-auto-approve` and `-out=p` into `--auto-approve` and `--out=p`.
pub fn with_two_dashes(arguments: impl Iterator<Item = OsString>) -> Vec<OsString> {
    let mut respelled = Vec::new();
    let mut is_past_flags = false;
    for argument in arguments {
        is_past_flags |= argument == "--";
        if !is_past_flags && is_long_flag_with_one_dash(&argument) {
            respelled.push([OsString::from("-"), argument].into_iter().collect());
        } else {
            respelled.push(argument);
        }
    }
    respelled
}

fn is_long_flag_with_one_dash(argument: &OsStr) -> bool {
    let name = argument.to_str().and_then(|text| text.strip_prefix('-')?.split('=').next());
    name.is_some_and(|name| name.len() > 2 && name.starts_with(|first: char| first.is_ascii_lowercase()))
}

pub fn asks_for_json(command: &str, arguments: &[OsString]) -> bool {
    let is_whole_flag =
        |flag: &OsString| flag.eq_ignore_ascii_case("--format=json") || (command == "show" && flag == "--json");
    arguments.iter().any(is_whole_flag)
        || arguments.windows(2).any(|pair| pair[0] == "--format" && pair[1].eq_ignore_ascii_case("json"))
}
