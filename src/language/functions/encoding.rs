//! Functions that encode, decode and hash.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use md5::Md5;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use sha1::Sha1;
use sha2::{Digest, Sha256, Sha512};

use super::arguments::Arguments;
use super::function::{Function, function};
use crate::language::decoding::{Decoded, Document, decode_csv, decode_json};
use crate::language::error::EvalResult;
use crate::language::value::Value;
use crate::language::yaml::decode_yaml;
use crate::vocabulary::diagnostic::Code;

const ESCAPED_IN_QUERIES: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.').remove(b'~').remove(b' ');

/// Even a short row of CSV becomes an object, which takes as much memory as this many elements.
const STEPS_FOR_A_ROW: usize = 10;

pub const FUNCTIONS: &[Function] = &[
    function("base64decode", 1..=1, base64decode),
    function("base64encode", 1..=1, |args| Ok(base64(args.text(0)?.as_bytes()))),
    function("base64sha256", 1..=1, |args| Ok(base64(&Sha256::digest(args.text(0)?.as_bytes())))),
    function("base64sha512", 1..=1, |args| Ok(base64(&Sha512::digest(args.text(0)?.as_bytes())))),
    function("csvdecode", 1..=1, csvdecode),
    function("jsondecode", 1..=1, |args| decode(args, "JSON", decode_json)),
    function("jsonencode", 1..=1, |args| Ok(Value::string(args.values[0].to_json()))),
    function("md5", 1..=1, |args| Ok(hash::<Md5>(args.text(0)?.as_bytes()))),
    function("sha1", 1..=1, |args| Ok(hash::<Sha1>(args.text(0)?.as_bytes()))),
    function("sha256", 1..=1, |args| Ok(hash::<Sha256>(args.text(0)?.as_bytes()))),
    function("sha512", 1..=1, |args| Ok(hash::<Sha512>(args.text(0)?.as_bytes()))),
    function("urlencode", 1..=1, urlencode),
    function("yamldecode", 1..=1, |args| decode(args, "YAML", decode_yaml)),
];

pub fn hash<D: Digest>(bytes: &[u8]) -> Value {
    Value::string(hex::encode(D::digest(bytes)))
}

pub fn base64(bytes: &[u8]) -> Value {
    Value::string(STANDARD.encode(bytes))
}

fn base64decode(args: &Arguments) -> EvalResult {
    let bytes = STANDARD.decode(args.text(0)?.replace(['\r', '\n'], "")).map_err(|error| error.to_string())?;
    Ok(Value::string(String::from_utf8(bytes).map_err(|_| "the decoded bytes are not UTF-8")?))
}

fn urlencode(args: &Arguments) -> EvalResult {
    Ok(Value::string(utf8_percent_encode(&args.text(0)?, ESCAPED_IN_QUERIES).to_string().replace(' ', "+")))
}

/// The text costs a step for each byte, since each can become an element.
fn decode(args: &Arguments, format: &str, read: fn(Document) -> Decoded) -> EvalResult {
    let text = args.text(0)?;
    args.spend(text.len())?;
    // A text that was rendered or edited has other lines than its file.
    let sources = args.scope.runtime.sources.current();
    let file = sources.files().find(|file| Value::string(&file.text) == args.values[0]);
    let document = file.map_or(Document { text: &text, file: None }, Document::of_file);
    read(document).map_err(|malformed| malformed.to_diagnostic(Code::InvalidExpression, format, document).into())
}

fn csvdecode(args: &Arguments) -> EvalResult {
    args.spend(STEPS_FOR_A_ROW * args.text(0)?.lines().count())?;
    decode(args, "CSV", decode_csv)
}
