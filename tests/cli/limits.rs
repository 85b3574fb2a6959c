//! Input past a limit gets a short, clear error.

use crate::support::*;

fn output(expression: &str) -> String {
    format!("output \"o\" {{\n  value = {expression}\n}}\n")
}

/// `local.v0` is `first`, and each later one is `next` with `@` as the one before.
fn chain(length: usize, first: &str, next: &str) -> String {
    let locals: String =
        (1..=length).map(|at| format!("v{at} = {}\n", next.replace('@', &format!("local.v{}", at - 1)))).collect();
    format!("locals {{\nv0 = {first}\n{locals}}}\n") + &output(&format!("local.v{length}"))
}

#[test]
fn each_way_to_be_too_large() {
    let repo = Repo::empty();
    for hcl in [
        output(&"[".repeat(100_000)),
        output(&"!".repeat(100_000)),
        output(&format!("{}a & b{}", "1+1+(".repeat(40), ")".repeat(40))),
        output(&format!("[{}]", "1,".repeat(1_600_000))),
        output("format(\"%999999999s\", 1)"),
        output("indent(2000000000, \"a\\nb\")"),
        output("1e999999999"),
        output("setproduct(range(1000), range(1000), range(1000))"),
        output(&format!("jsondecode(\"{}\")", "[".repeat(10_000))),
        chain(60, "\"xx\"", "\"${@}${@}\""),
        chain(60, "[1]", "[@, @]"),
        chain(60, "3", "@ * @"),
        chain(200, "[]", "[@]"),
        block(r#"module "m""#, r#"source = "./""#),
        msk(300_000_000, ""),
        msk(3, "") + &topic("t", 2_000_000_000, ""),
        msk(3, "") + &topic("t", 1, r#"count = 1e9; name = "t${count.index}""#),
        format!("#{}", "x".repeat(13 << 20)),
    ] {
        repo.write("main.hcl", &hcl);
        let run = repo.run("plan");
        assert!(run.code == 1 && (1..5_000).contains(&run.err.len()), "{hcl:.80}: {:.300}", run.text());
    }
}

#[test]
fn dense_data_is_refused_before_it_is_held() {
    let (repo, list) = (Repo::empty(), |length: usize| format!("[{}1]", "1,".repeat(length)));
    for (function, data) in [("yamldecode", list(1_100_000)), ("csvdecode", "1\n".repeat(2_000_000))] {
        repo.write("data", data);
        repo.write("main.hcl", output(&format!("length({function}(file(\"data\")))")));
        repo.fails("plan").says(function);
    }
    repo.write("main.hcl", output("1"));
    repo.write("data", format!(r#"{{"UUID":"1","FilterCriteria":{}}}"#, list(1_100_000)));
    repo.fails("import data").says("too many values");
    repo.write(STATE, list(21_000_000));
    repo.fails("show").says("limit-exceeded");
}
