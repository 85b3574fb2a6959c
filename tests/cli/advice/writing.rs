//! `advise --write` and `advise --diff`.

use proptest::prelude::*;

use crate::estates::estates;
use crate::support::*;

const CLUSTER: &str = "cluster \"self_managed\" \"c\" {\n  bootstrap_servers = [\"kafka:9092\"]\n}\n";

/// Its topic has three partitions and 4 MB/s.
fn estate(rest: &str) -> String {
    format!("{CLUSTER}{}{rest}", topic("t", 3, r#"traffic { produce = "4MB/s" }"#))
}

/// It needs batches of 2,000.
fn slow(label: &str, more: &str) -> String {
    esm(label, &format!(r#"duration = "1s"; {more}"#))
}

/// Checks that `--write` and `git apply` both turn `before` into `after`, and that nothing is left to write.
#[track_caller]
fn assert_edit(before: &str, after: &str) {
    for is_patched in [false, true] {
        let repo = Repo::with(before);
        if is_patched {
            repo.git("init");
            repo.write("advice.patch", repo.ok("advise --diff").out);
            assert_eq!(repo.read("main.hcl"), before);
            repo.git("apply advice.patch").exits(0);
        } else {
            repo.ok("advise --write").says("to main.hcl");
        }
        assert_eq!(repo.read("main.hcl"), after);
        assert_eq!(repo.ok("advise --diff").out, "");
    }
}

#[track_caller]
fn assert_left_alone(hcl: &str, why: &str) {
    let repo = Repo::with(hcl);
    repo.ok("advise --write").says("No file changes").says("Left alone").says(why);
    assert_eq!(repo.read("main.hcl"), hcl);
}

#[test]
fn only_the_value_changes_however_the_file_was_saved() {
    let saved: [fn(String) -> String; 6] = [
        |text| text,
        |text| text.replace('\n', "\r\n"),
        |text| text.replace('\n', "\r"),
        |text| text.replacen('\n', "\r\n", 4),
        |text| format!("\u{feff}{text}"),
        |text| text.trim_end().to_owned(),
    ];
    for save in saved {
        let with = |line: &str| save(estate(&format!("# Größe: ask billing\n{}", slow("e", line))));
        assert_edit(&with("\tbatch_size   =  /* was 5 */ 10 # why"), &with("\tbatch_size   =  /* was 5 */ 2000 # why"));
        assert_edit(&with("enabled = true // on"), &with("enabled = true // on; batch_size = 2000"));
    }
}

#[test]
fn a_new_attribute_goes_into_a_block_of_any_shape() {
    let with = |pollers: &str| {
        format!("{CLUSTER}{}{}", topic("t", 12, r#"traffic { produce = "14MB/s" }"#), esm("e", pollers))
    };
    for (before, after) in [
        ("provisioned {}", "provisioned {\n  min_pollers = 3\n}"),
        ("provisioned { /* } */ }", "provisioned {\n  /* } */\n  min_pollers = 3\n}"),
        ("provisioned { max_pollers = 6 } # six", "provisioned {\n  max_pollers = 6\n  min_pollers = 3\n} # six"),
        ("provisioned { # none yet }\n}", "provisioned { # none yet }\n  min_pollers = 3\n}"),
        (
            "provisioned {\n\tmax_pollers = (\n2 * 3)\n}",
            "provisioned {\n\tmax_pollers = (\n2 * 3)\n\tmin_pollers = 3\n}",
        ),
        ("provisioned { min_pollers = null }", "provisioned { min_pollers = 3 }"),
    ] {
        assert_edit(&with(before), &with(after));
    }
}

#[test]
fn a_formatted_file_stays_formatted() {
    let repo = Repo::with(&estate(&slow("e", "")));
    repo.ok("fmt");
    repo.ok("advise --write");
    assert!(repo.read("main.hcl").contains("  batch_size        = 2000\n"));
    repo.ok("fmt --check");
}

#[test]
fn a_value_that_only_the_advised_use_is_changed_where_it_is_written() {
    for (source, mapping) in [
        ("variable \"size\" { default = 10 }\n", "batch_size = var.size"),
        ("locals { sizes = { e = 10, other = 7 } }\n", "batch_size = local.sizes.e"),
        ("locals { sizes = { only = { batch = 10 } } }\n", "for_each = local.sizes; batch_size = each.value.batch"),
    ] {
        let with = |source: &str| estate(&format!("{source}{}", slow("e", mapping)));
        assert_edit(&with(source), &with(&source.replace("10", "2000")));
    }
    let repo =
        Repo::with(&estate(&format!("variable \"size\" {{ default = 10 }}\n{}", slow("e", "batch_size = var.size"))));
    repo.write("prod.tfvars", "size = 20\n");
    repo.ok("advise --write --var size=20").says("No file changes");
    repo.ok("advise --write --var-file ./prod.tfvars").says("to prod.tfvars");
    assert_eq!(repo.read("prod.tfvars"), "size = 2000\n");
}

#[test]
fn a_shared_or_computed_value_is_left_alone() {
    let variable = "variable \"size\" { default = 10 }\n";
    let ours = slow("e", "batch_size = var.size");
    for (rest, why) in [
        (format!("{variable}{ours}{}", esm("quick", "batch_size = var.size")), "would change esm.quick"),
        (format!("{variable}{ours}{}", esm("quick", "batch_size = var.size + 1")), "would change esm.quick"),
        (slow("e", "batch_size = 10") + &esm("quick", "batch_size = esm.e.batch_size"), "would change esm.quick"),
        (format!("{variable}{ours}{}", slow("f", "batch_size = var.size").replace("1s", "2s")), "needs another"),
        (slow("e", "batch_size = 2 * 5"), "is computed"),
        (format!("variable \"size\" {{ default = null }}\n{ours}"), "is computed"),
    ] {
        assert_left_alone(&estate(&rest), why);
        let edit = &Repo::with(&estate(&rest)).json("advise")["advice"][0]["edits"][0];
        assert!(edit["reach"] == "by-hand" && edit["after"] == "", "{edit}");
    }
}

#[test]
fn one_edit_that_is_refused_keeps_no_other_from_being_made() {
    let mappings = |size| {
        let followed = slow("b", "batch_size = 10") + &esm("quick", "batch_size = esm.b.batch_size");
        estate(&(slow("a", size) + &followed + &slow("c", size)))
    };
    assert_edit(&mappings("batch_size = 11"), &mappings("batch_size = 2000"));
}

#[test]
fn an_edit_that_would_not_plan_as_advised_is_left_alone() {
    let policy = block(
        r#"policy "small""#,
        r#"applies_to = "esm"; condition = self.batch_size <= 100; error_message = "too large""#,
    );
    assert_left_alone(&estate(&(slow("e", "") + &policy)), "the error `policy.small`");

    let ignoring = estate(&slow("e", "batch_size = 10; lifecycle { ignore_changes = [batch_size] }"));
    Repo::applied(&ignoring).ok("advise --write").says("No file changes").says("`ignore_changes` keeps esm.e");
}

#[test]
fn what_cannot_be_undone_takes_another_flag_and_nothing_counts_on_it() {
    let with = |partitions, pollers| {
        let mapping = esm("e", &format!("provisioned {{; min_pollers = {pollers}; }}"));
        format!("{CLUSTER}{}{mapping}", topic("t", partitions, r#"traffic { produce = "40MB/s" }"#))
    };
    let repo = Repo::with(&with(4, 1));
    repo.ok("advise --write").says("it takes `--irreversible`");
    assert_eq!(repo.read("main.hcl"), with(4, 4));
    let report = repo.json("advise --write --irreversible");
    assert!(items(&report["advice"]).iter().all(|piece| piece["edited"] == true));
    assert_eq!(repo.read("main.hcl"), with(8, 8));
    repo.fails("advise --irreversible").says("required arguments were not provided");
}

#[test]
fn a_patch_applies_from_the_root_and_from_the_folder() {
    for git in ["apply advice.patch", "-C 'my kafka' apply ../advice.patch"] {
        let repo = Repo::empty();
        repo.git("init");
        repo.write("my kafka/main.hcl", estate(&slow("e", "batch_size = 10")));
        repo.write("advice.patch", repo.ok("advise --diff --chdir 'my kafka'").out);
        repo.git(git).exits(0);
        assert_eq!(repo.read("my kafka/main.hcl"), estate(&slow("e", "batch_size = 2000")));
    }
}

#[test]
fn a_file_that_others_may_use_or_that_is_not_utf_8_is_left_alone() {
    let hcl = estate(&slow("e", ""));
    let repo = Repo::empty();
    repo.write("shared/main.hcl", &hcl);
    repo.write("prod/main.hcl", block(r#"module "m""#, r#"source = "../shared""#));
    repo.ok("advise --write --chdir prod").says("outside this folder");
    assert_eq!(repo.read("shared/main.hcl"), hcl);

    repo.write("main.hcl", format!("\u{feff}{hcl}").encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>());
    repo.ok("advise --write").says("No file changes").says("not in UTF-8");
}

proptest! {
    #![proptest_config(seeded(16))]

    #[test]
    fn what_is_written_plans_with_no_new_error_and_saves_what_it_says(mut estate in estates()) {
        let repo = Repo::empty();
        let Some(before) = estate.mend(&repo) else { return Ok(()) };
        let report = repo.json("advise --write --irreversible");
        let after = repo.json("plan");
        prop_assert_eq!(errors(&after), errors(&before));
        prop_assert!(!report.to_string().contains("wasn't advised"), "{report:#}");
        if items(&report["advice"]).iter().all(|piece| piece["edited"] == true) {
            let saved = number(&before["cost"]["after"]["monthly"]) - number(&after["cost"]["after"]["monthly"]);
            prop_assert!((saved - number(&report["monthly_saving"])).abs() < 0.011, "{saved} saved: {report:#}");
        }
    }
}
