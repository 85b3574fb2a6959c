//! The bash functions that a script carries with it.

use foldhash::HashSet;

const FILES: [&str; 7] = [
    include_str!("library/common.sh"),
    include_str!("library/conditions.sh"),
    include_str!("library/kafka.sh"),
    include_str!("library/throttles.sh"),
    include_str!("library/moves.sh"),
    include_str!("library/aws.sh"),
    include_str!("library/google.sh"),
];

/// A function, with the comment above it. The library has no blank line inside a function.
struct Function {
    name: String,
    text: String,
}

fn all_functions() -> Vec<Function> {
    let library = FILES.join("\n").replace('\r', "");
    let function = |text: &str| {
        let name = text.lines().find_map(|line| line.strip_suffix("() {"))?;
        Some(Function { name: name.to_owned(), text: text.trim().to_owned() })
    };
    library.split("\n\n").filter_map(function).collect()
}

fn words(code: &str) -> impl Iterator<Item = &str> {
    let lines = code.lines().filter(|line| !line.trim_start().starts_with('#'));
    lines.flat_map(|line| line.split(|it: char| !it.is_ascii_alphanumeric() && !"_-.".contains(it)))
}

/// The functions that `code` names, and those that they name, so that there is no more to read than will run.
pub fn functions_used_by(code: &str) -> String {
    let functions = all_functions();
    let mut named: HashSet<&str> = words(code).collect();
    let mut count = 0;
    while named.len() > count {
        count = named.len();
        for function in &functions {
            if named.contains(function.name.as_str()) {
                named.extend(words(&function.text));
            }
        }
    }
    let used = functions.iter().filter(|function| named.contains(function.name.as_str()));
    used.map(|function| format!("\n{}\n", function.text)).collect()
}
