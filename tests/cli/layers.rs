//! Imports go one way, and only the outermost layers touch the world.

use std::fs;

use regex::Regex;

use crate::support::{files_under, in_project};

/// A folder may use those before it.
const LAYERS: [&str; 13] = [
    "vocabulary",
    "language",
    "model",
    "knowledge",
    "store",
    "input",
    "engine",
    "output",
    "host",
    "ops",
    "cli",
    "lib",
    "main",
];

fn layer(module: &str) -> usize {
    LAYERS.iter().position(|&layer| layer == module).unwrap_or_else(|| panic!("{module} is no layer"))
}

/// Each file's module, its path, and its code without its tests.
fn sources() -> impl Iterator<Item = (String, String, String)> {
    files_under(&in_project("src")).into_iter().filter(|path| path.extension().is_some_and(|it| it == "rs")).map(
        |path| {
            let top = path.strip_prefix(in_project("src")).unwrap().iter().next().unwrap().to_str().unwrap();
            let code = fs::read_to_string(&path).unwrap().split("#[cfg(test)]\nmod tests {").next().unwrap().to_owned();
            (top.trim_end_matches(".rs").to_owned(), path.display().to_string(), code)
        },
    )
}

#[test]
fn a_module_uses_only_lower_layers() {
    let (uses, names) = (Regex::new(r"\bcrate::(\w+|\{[^}]*\})").unwrap(), Regex::new(r"\w+").unwrap());
    let mut seen = 0;
    for (module, path, code) in sources() {
        for used in uses.captures_iter(&code).flat_map(|found| names.find_iter(found.get(1).unwrap().as_str())) {
            assert!(layer(used.as_str()) <= layer(&module), "{path} uses {}", used.as_str());
            seen += 1;
        }
    }
    assert!(seen > 100);
}

#[test]
fn only_the_outermost_touch_files_the_environment_or_processes() {
    let world = Regex::new(r"\bstd::(fs|env|process|net)\b|\bstd::\{[^}]*\b(fs|env|process|net)\b").unwrap();
    for (module, path, code) in sources() {
        assert!(!world.is_match(&code) || ["host", "cli", "main"].contains(&&*module), "{path}");
        assert!(!code.contains("hcl::edit") || module == "language", "{path} parses HCL");
    }
}
