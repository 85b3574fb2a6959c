//! Each rewrite is tested twice: the parser still has the fault, and the masked source has the value that it should.

use std::io;

use hcl::edit::parser;

use super::object_items::LARGE_OBJECT_ITEMS;
use super::{Content, mask};
use crate::language::syntax::lower::Lowering;
use crate::language::{Entry, Expr, Files, NoNames, Runtime, Scope, parse_body, parse_expression};
use crate::vocabulary::diagnostic::{Code, SourceFile};

const FAULT_IS_GONE: &str = "the parser no longer has this fault, so its rewrite can go";

struct NoFiles;

impl Files for NoFiles {
    fn read(&self, _: &str, _: u64) -> io::Result<Vec<u8>> {
        Err(io::ErrorKind::NotFound.into())
    }

    fn list(&self, _: &str) -> io::Result<Vec<Entry>> {
        Err(io::ErrorKind::NotFound.into())
    }

    fn is_file(&self, _: &str) -> bool {
        false
    }
}

fn evaluate_to_json(expr: &Expr) -> Option<String> {
    let runtime = Runtime::new(&NoFiles);
    Some(Scope::new(&runtime, &NoNames).evaluate(expr).ok()?.to_json())
}

fn masked_text(source: &str) -> String {
    let masked = mask(&SourceFile::new("test", source), Content::Expression).unwrap().text;
    assert_eq!(masked.len(), source.len(), "{source}");
    masked
}

fn value_with_mask(source: &str) -> Option<String> {
    evaluate_to_json(&parse_expression(&SourceFile::new("test", source)).ok()?)
}

fn value_without_mask(source: &str) -> Option<String> {
    let file = SourceFile::new("test", source);
    evaluate_to_json(&Lowering { file: &file, start: 0 }.expr(&parser::parse_expr(source).ok()?).ok()?)
}

/// `equivalent` means what `source` does, but is spelt so that the parser reads it correctly without help.
#[track_caller]
fn assert_works_around(source: &str, equivalent: &str) {
    let expected = value_without_mask(equivalent);
    assert!(expected.is_some(), "{equivalent}");
    assert_ne!(value_without_mask(source), expected, "{FAULT_IS_GONE}: {source}");
    assert_ne!(masked_text(source), source);
    assert_eq!(value_with_mask(source), expected, "{source}");
}

#[test]
fn line_breaks_within_brackets_become_spaces() {
    assert_works_around("(!\ntrue)", "!true");
    assert_works_around("[-\n1]", "[-1]");
    assert_works_around("{ for k, v in { a = 1 } : k => v\n+ 1 }", "{ a = 2 }");
}

#[test]
fn comments_become_spaces() {
    assert_works_around("(! # not\ntrue)", "!true");
    assert_works_around("{ // each\nfor k, v in { a = 1 } : k => v // and one more\n+ 1 }", "{ a = 2 }");
}

#[test]
fn an_empty_heredoc_becomes_an_empty_string() {
    assert_works_around("[<<EOT\nEOT\n, <<EOT\ntext\nEOT\n]", r#"["", "text\n"]"#);
    assert_works_around("[<<-EOT\n  EOT\n, <<-EOT\n  text\n  EOT\n]", r#"["", "text\n"]"#);
}

#[test]
fn a_line_that_only_starts_with_the_marker_stays_in_its_heredoc() {
    assert_works_around("[<<EOT\nfirst\nEOT is not the end\nEOT\n]", r#"["first\nEOT is not the end\n"]"#);
    assert_works_around("[<<-EOT\n  first\n  EOT.${1}\n  EOT\n]", r#"["first\nEOT.1\n"]"#);
}

/// The slowness is not timed. It follows from two things that can be checked: the parser looks each key up, and it
/// keeps the keys in a vector.
#[test]
fn the_parser_searches_a_vector_for_each_key_of_an_object() {
    let error = parser::parse_expr("{ a = 1, a = 2 }").expect_err(FAULT_IS_GONE);
    assert!(error.message().contains("redefined"), "{error}");

    let object = parser::parse_expr("{ a = 1 }").unwrap();
    assert!(format!("{object:?}").contains("VecMap"), "{FAULT_IS_GONE}");
}

fn large_object(last_items: &str) -> String {
    let items: String = (0..=LARGE_OBJECT_ITEMS).map(|number| format!("key{number} = {number}\n")).collect();
    format!("{{\n{items}{last_items}}}")
}

#[test]
fn a_large_object_becomes_a_list_with_the_same_meaning() {
    for last_items in [
        "",
        "a = 1",
        "a: 1, b: 2,\n\n",
        "\"a = b\" = \"c, d\" # e = f\n",
        "(\"a\") = true ? 1 : 2\nnull = false ? 1 : true ? 2 : 3\n",
        "a = { b = [1,\n2] }\nc = 1 == 2\n",
        "a = <<EOT\nb = c\nEOT\nd = 1\n",
    ] {
        let source = large_object(last_items);
        let expected = value_without_mask(&source);
        assert!(expected.is_some(), "{last_items}");
        assert!(masked_text(&source).starts_with('['), "{last_items}");
        assert_eq!(value_with_mask(&source), expected, "{last_items}");
    }
}

#[test]
fn a_large_object_with_a_mistake_is_still_refused() {
    for last_items in ["a", "a =", "a, b\n", "a = b = c = d\n", "key0 = 1\n"] {
        let source = large_object(last_items);
        assert!(parser::parse_expr(&source).is_err(), "{last_items}");
        assert!(parse_expression(&SourceFile::new("test", source)).is_err(), "{last_items}");
    }
}

/// This fault shows only in the time that the parser takes, so no test will say when it is gone.
#[test]
fn deeply_nested_chains_of_operators_are_refused() {
    let nested = |depth: usize| format!("{}0{}", "1 + 1 + (".repeat(depth), ")".repeat(depth));
    assert_eq!(value_with_mask(&nested(10)).as_deref(), Some("20"));
    assert_eq!(value_without_mask(&nested(10)).as_deref(), Some("20"));

    let error = parse_expression(&SourceFile::new("test", nested(25))).unwrap_err();
    assert_eq!(error.code, Code::LimitExceeded);
}

#[test]
fn the_mask_changes_no_value_that_the_parser_reads_correctly() {
    let mut compared = 0;
    let fixture = include_str!("../../../../tests/fixtures/expressions.tsv").lines().skip(1);
    let expressions = fixture.map(|line| line.split_once('\t').unwrap().0);
    for source in expressions.chain([r##"["# a", "// b", "/* c */" /* d */]"##, "[<<EOT\n# a\nEOTX\nEOT\n]"]) {
        if let Some(expected) = value_without_mask(source) {
            assert_eq!(value_with_mask(source), Some(expected), "{source}");
            compared += 1;
        }
    }
    assert!(compared > 300);
}

#[test]
fn a_long_file_is_parsed_in_pieces_with_every_place_right() {
    let blocks: String =
        (0..2_000).map(|number| format!("topic \"t{number}\" {{ # é\n  size = {number}\n}}\n")).collect();
    let file = SourceFile::new("test", &blocks);
    assert!(mask(&file, Content::Body).unwrap().cuts.len() > 5);
    let body = parse_body(&file).unwrap();
    assert_eq!(body.blocks.len(), 2_000);
    for (number, block) in body.blocks.iter().enumerate() {
        assert_eq!(block.header.text(), format!("topic \"t{number}\""));
        assert_eq!(block.body.get("size").unwrap().span.text(), number.to_string());
    }

    let fault = |text: String| parse_body(&SourceFile::new("test", text)).map(drop).unwrap_err();
    assert_eq!(fault(format!("{blocks}topic = = 1\n")).place().as_deref(), Some("test:6001"));
    assert_eq!(fault(format!("twice = 1\n{blocks}twice = 2\n")).code, Code::Duplicate);
}
