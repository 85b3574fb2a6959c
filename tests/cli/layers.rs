//! Imports go one way, and only `host` touches the world.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;

use regex::{Captures, Regex};

use crate::support::{files_under, in_project};

/// A folder may use those before it.
const LAYERS: [&str; 12] = [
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

/// What is touched, how code does that, and the only modules that may.
const PRIVILEGES: [(&str, &str, &[&str]); 7] = [
    ("files", r"\bfs::|\.(exists|is_file|is_dir|is_symlink|canonicalize|metadata|read_dir|read_link)\(\)", &["host"]),
    ("the environment", r"\benv::(var|vars|current_|set_|remove_|temp_|home_|\{|\*)", &["host"]),
    ("processes or sockets", r"\b(process::(Command|Stdio|\{|\*)|net::)", &["host"]),
    ("the clock", r"\b(SystemTime|UNIX_EPOCH|Instant|Timestamp::now)\b", &["host"]),
    ("the arguments or the output streams", r"\benv::args|\b(stdout|stderr)\(\)|\be?print(ln)?!|\bclap\b", &["cli"]),
    // A file named `-` is the standard input.
    ("the standard input", r"\bstdin\(\)", &["cli", "host"]),
    ("HCL's parser", r"\bhcl(_edit|::(edit|parse|from_))", &["language"]),
];

#[test]
fn only_the_host_touches_the_world_and_only_the_command_line_prints() {
    for (what, pattern, allowed) in PRIVILEGES {
        let pattern = Regex::new(pattern).unwrap();
        let users: Vec<_> = sources().filter(|(_, _, code)| pattern.is_match(code)).collect();
        assert!(!users.is_empty(), "nothing touches {what}, so the pattern is wrong");
        for (module, path, _) in users {
            assert!(allowed.contains(&&*module), "{path} touches {what}");
        }
    }
}

#[test]
fn the_command_line_reaches_the_host_only_through_operations() {
    let users = sources().filter(|(_, _, code)| code.contains("crate::host")).map(|(module, ..)| module);
    assert_eq!(users.collect::<BTreeSet<_>>(), BTreeSet::from(["ops".to_owned()]));
}

/// Such as `["model", "esm", "filter"]`.
type ModulePath = Vec<String>;

/// Each module, and the paths that its code names, from the crate's root.
struct Imports(BTreeMap<ModulePath, Vec<ModulePath>>);

impl Imports {
    /// `files` are each a path within `src`, and its code.
    fn of(files: impl IntoIterator<Item = (String, String)>) -> Self {
        let comment = Regex::new(r"(?m)^\s*//.*").unwrap();
        let group = Regex::new(r"([\w:]+)::\{([^{}]*)\}").unwrap();
        let path = Regex::new(r"\b\w+(::\w+)+").unwrap();
        let spell_out = |group: &Captures| {
            group[2].split(',').map(|item| format!("{}::{}", &group[1], item.trim())).collect::<Vec<_>>().join(",")
        };
        let mut imports = BTreeMap::new();
        for (file, code) in files {
            let names = file.trim_end_matches(".rs").split(['/', '\\']);
            let module: ModulePath = names.filter(|name| !["mod", "main"].contains(name)).map(str::to_owned).collect();
            let mut code = comment.replace_all(&code, "").into_owned();
            while group.is_match(&code) {
                code = group.replace_all(&code, spell_out).into_owned();
            }
            let paths = path.find_iter(&code).map(|found| from_the_root(&module, found.as_str())).collect();
            imports.insert(module, paths);
        }
        Self(imports)
    }

    /// A name that a folder's `mod.rs` only passes on counts as its source.
    fn source_of<'a>(&'a self, path: &'a ModulePath, folder: &[String]) -> &'a ModulePath {
        let is_in_module = |path: &[String]| path.get(..=folder.len()).is_some_and(|it| self.0.contains_key(it));
        if is_in_module(path) {
            return path;
        }
        let mut passed_on = self.0.get(folder).into_iter().flatten().filter(|it| it.starts_with(folder));
        passed_on.find(|it| is_in_module(it) && it.last() == path.get(folder.len())).unwrap_or(path)
    }

    /// For each file and folder, those beside it that it uses.
    fn between_siblings(&self) -> BTreeMap<&[String], BTreeSet<&[String]>> {
        let mut uses: BTreeMap<_, BTreeSet<_>> = BTreeMap::new();
        for (module, paths) in &self.0 {
            for path in paths {
                let depth = module.iter().zip(path).take_while(|(own, other)| own == other).count();
                let used = self.source_of(path, &module[..depth]).get(..=depth);
                if let Some((user, used)) = module.get(..=depth).zip(used)
                    && user != used
                    && self.0.contains_key(used)
                {
                    uses.entry(user).or_default().insert(used);
                }
            }
        }
        uses
    }

    /// Each import that is part of a circle, or lies between two.
    fn circles(&self) -> Vec<String> {
        let mut uses = self.between_siblings();
        loop {
            let users: BTreeSet<_> = uses.keys().copied().collect();
            let used: BTreeSet<_> = uses.values().flatten().copied().collect();
            uses.retain(|user, others| {
                others.retain(|other| users.contains(other));
                used.contains(user) && !others.is_empty()
            });
            if uses.len() == users.len() {
                break;
            }
        }
        let pairs = uses.iter().flat_map(|(user, others)| others.iter().map(move |other| (user, other)));
        pairs.map(|(user, other)| format!("{} uses {}", user.join("::"), other.join("::"))).collect()
    }
}

fn from_the_root(module: &[String], written: &str) -> ModulePath {
    let mut path = module.to_vec();
    for name in written.split("::") {
        match name {
            "crate" => path.clear(),
            "super" => drop(path.pop()),
            "self" => {}
            _ => path.push(name.to_owned()),
        }
    }
    path
}

#[test]
fn no_files_or_folders_use_each_other_in_a_circle() {
    let src = format!("{}{}", in_project("src").display(), std::path::MAIN_SEPARATOR);
    let without_tests = sources().filter(|(_, path, _)| !path.ends_with("tests.rs"));
    let imports = Imports::of(without_tests.map(|(_, path, code)| (path.replace(&src, ""), code)));
    assert!(imports.between_siblings().len() > 100);
    assert_eq!(imports.circles(), [""; 0]);
}

#[test]
fn a_circle_is_found_however_it_is_spelled() {
    let circles = |from_b: &str| {
        let files = [
            ("top/mod.rs", "pub use self::a::Thing;"),
            ("top/a.rs", "use super::b::{inner::Other, more};"),
            ("top/b/mod.rs", ""),
            ("top/b/inner.rs", from_b),
            ("top/c.rs", "use super::a;"),
        ];
        Imports::of(files.map(|(path, code)| (path.to_owned(), code.to_owned()))).circles()
    };
    assert_eq!(circles("// See crate::top::a."), [""; 0]);
    for code in ["use super::super::a;", "use crate::top::{b, a::Thing};", "fn f(_: crate::top::Thing) {}"] {
        assert_eq!(circles(code), ["top::a uses top::b", "top::b uses top::a"], "{code}");
    }
    assert_eq!(circles("use crate::top::c;").len(), 3);
}
