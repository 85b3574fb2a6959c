//! Functions of files and paths. As in Terraform, a path is relative to the working directory.

use std::io::ErrorKind;

use globset::GlobBuilder;
use md5::Md5;
use sha1::Sha1;
use sha2::{Digest, Sha256, Sha512};

use super::arguments::Arguments;
use super::encoding::{base64, hash};
use super::function::{Function, function, self_charging};
use crate::language::error::{EvalError, EvalResult};
use crate::language::files::{join_path, read_file};
use crate::language::syntax::{Expr, parse_template};
use crate::language::value::{CollectionKind, Type, Value};
use crate::vocabulary::diagnostic::{Code, DataSources, SourceFile};
use crate::vocabulary::{limits, text};

/// A call to the operating system takes about as long as this many steps.
const SYSTEM_CALL_STEPS: usize = 100;
const COMPILE_GLOB_STEPS: usize = 1_000;

pub const FUNCTIONS: &[Function] = &[
    function("basename", 1..=1, basename),
    function("dirname", 1..=1, dirname),
    function("file", 1..=1, file),
    function("filebase64", 1..=1, |args| Ok(base64(&file_bytes(args)?))),
    function("filebase64sha256", 1..=1, |args| Ok(base64(&Sha256::digest(file_bytes(args)?)))),
    function("filebase64sha512", 1..=1, |args| Ok(base64(&Sha512::digest(file_bytes(args)?)))),
    function("fileexists", 1..=1, fileexists),
    function("filemd5", 1..=1, |args| Ok(hash::<Md5>(&file_bytes(args)?))),
    function("fileset", 2..=2, fileset),
    function("filesha1", 1..=1, |args| Ok(hash::<Sha1>(&file_bytes(args)?))),
    function("filesha256", 1..=1, |args| Ok(hash::<Sha256>(&file_bytes(args)?))),
    function("filesha512", 1..=1, |args| Ok(hash::<Sha512>(&file_bytes(args)?))),
    self_charging("templatefile", 2..=2, templatefile),
    self_charging("templatestring", 2..=2, templatestring),
];

fn file_bytes(args: &Arguments) -> EvalResult<Vec<u8>> {
    let bytes = read_file(args.scope.runtime.files, &args.text(0)?, Code::InvalidExpression)?;
    args.spend(SYSTEM_CALL_STEPS)?;
    args.spend_on_text(bytes.len())?;
    Ok(bytes)
}

fn file_text(args: &Arguments) -> EvalResult<String> {
    Ok(text::decode(&file_bytes(args)?, &args.text(0)?, Code::InvalidExpression)?.into_owned())
}

fn file(args: &Arguments) -> EvalResult {
    let text = file_text(args)?;
    let path = join_path(".", &args.text(0)?);
    let runtime = args.scope.runtime;
    let source = runtime.data_files.get_or_make(&path, || Ok(SourceFile::new(&path, &text)))?;
    runtime.sources.narrow_to(&DataSources::somewhere_in(&source));
    Ok(Value::string(text))
}

fn basename(args: &Arguments) -> EvalResult {
    let path = args.text(0)?;
    let last = path.split('/').rfind(|part| !part.is_empty());
    Ok(Value::string(last.unwrap_or(if path.is_empty() { "." } else { "/" })))
}

fn dirname(args: &Arguments) -> EvalResult {
    let path = args.text(0)?;
    let folder_end = path.rfind('/').map_or(0, |slash| slash + 1);
    Ok(Value::string(join_path(".", &path[..folder_end])))
}

fn fileexists(args: &Arguments) -> EvalResult {
    let path = args.text(0)?;
    args.spend(SYSTEM_CALL_STEPS)?;
    let files = args.scope.runtime.files;
    if files.list(&path).is_ok() {
        return Err("that is a folder, not a file".into());
    }
    Ok(files.is_file(&path).into())
}

fn fileset(args: &Arguments) -> EvalResult {
    let root = args.text(0)?;
    let pattern = join_path(".", &args.text(1)?);
    let glob = GlobBuilder::new(&pattern).literal_separator(true).build().map_err(|error| error.kind().to_string())?;
    let glob = globset::GlobSet::builder().add(glob).build().map_err(|error| error.kind().to_string())?;
    args.spend(COMPILE_GLOB_STEPS)?;

    // Only the folders that the pattern can reach are read.
    let literal_prefix = &pattern[..pattern.find(['*', '?', '[', '{', '\\']).unwrap_or(pattern.len())];
    let start = literal_prefix.rsplit_once('/').map_or(".", |(folder, _)| folder);
    let levels_below =
        if pattern.contains("**") { limits::NESTING } else { pattern[literal_prefix.len()..].matches('/').count() };
    let mut folders = vec![(start.to_owned(), levels_below)];
    let mut found = Vec::new();
    while let Some((folder, levels_below)) = folders.pop() {
        let entries = match args.scope.runtime.files.list(&join_path(&root, &folder)) {
            Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => continue,
            listed => listed.map_err(|error| format!("can't read {}: {error}", join_path(&root, &folder)))?,
        };
        for entry in entries {
            args.spend(SYSTEM_CALL_STEPS)?;
            let path = join_path(&folder, &entry.name);
            if (entry.is_folder || entry.is_broken_link) && levels_below > 0 {
                folders.push((path, levels_below - 1));
            } else if !entry.is_folder && glob.is_match(&path) {
                found.push(Value::string(path));
            }
        }
    }
    Ok(Value::sequence(CollectionKind::SetOf(Type::String), found))
}

fn parse(args: &Arguments, name: &str, text: String) -> EvalResult<Expr> {
    args.spend(2 * text.len() + SYSTEM_CALL_STEPS)?;
    parse_template(&SourceFile::new(name, text)).map_err(EvalError::from)
}

fn render(args: &Arguments, template: &Expr) -> EvalResult {
    if args.scope.is_in_template() {
        return Err("a template can't render another".into());
    }
    // The variables must be a map or an object.
    args.entries(1)?;
    args.scope.for_template(&args.values[1]).evaluate(template)
}

fn templatefile(args: &Arguments) -> EvalResult {
    let path = join_path(".", &args.text(0)?);
    let template = args.scope.runtime.templates.get_or_make(&path, || parse(args, &path, file_text(args)?))?;
    args.scope.runtime.sources.add(&DataSources::somewhere_in(&template.span.file));
    render(args, &template)
}

fn templatestring(args: &Arguments) -> EvalResult {
    let template = parse(args, "(template)", args.text(0)?.to_string())?;
    render(args, &template)
}
