//! One template, with the nested ones that are local files.

use std::collections::BTreeMap;
use std::ops::Range;
use std::rc::Rc;

use foldhash::HashMap;

use super::tree::{self, Node};
use crate::language::{Files, join_path, read_file};
use crate::vocabulary::diagnostic::{Code, Diagnostic, SourceFile, Span};
use crate::vocabulary::{limits, text};

pub const SAM: &str = "AWS::Serverless-2016-10-31";
/// The starts of dynamic references that stand for secrets.
pub const SECRET_REFERENCES: [&str; 2] = ["{{resolve:secretsmanager:", "{{resolve:ssm-secure:"];
/// The types of nested stacks, each with the property that names the template.
pub const NESTING_TYPES: [(&str, &str); 2] =
    [("AWS::CloudFormation::Stack", "TemplateURL"), ("AWS::Serverless::Application", "Location")];

pub struct Template {
    /// Its secrets are blanked out, so that no snippet can show one.
    pub file: Rc<SourceFile>,
    pub root: Node,
    /// By the logical id of their stacks.
    pub nested: BTreeMap<Rc<str>, Rc<Template>>,
}

impl Template {
    pub fn span(&self, at: &Range<usize>) -> Span {
        self.file.span(at.clone())
    }

    pub fn parameter(&self, name: &str) -> Option<&Node> {
        self.root.find(&["Parameters", name])
    }

    pub fn transforms(&self) -> Vec<&str> {
        let listed = self.root.get("Transform").into_iter().flat_map(|it| [it].into_iter().chain(it.items()));
        listed.filter_map(|transform| transform.text().or(transform.text_at(&["Name"]))).collect()
    }

    /// The macros that may rewrite any of it. The others of AWS's do nothing that isn't read here.
    pub fn macros(&self) -> Vec<&str> {
        let is_understood =
            |name: &str| [SAM, "AWS::LanguageExtensions"].contains(&name) || name.starts_with("AWS::SecretsManager-");
        self.transforms().into_iter().filter(|name| !is_understood(name)).collect()
    }
}

pub fn is_secret(parameter: &Node) -> bool {
    parameter.text_at(&["NoEcho"]).is_some_and(|flag| ["true", "yes", "on"].contains(&&*flag.to_ascii_lowercase()))
}

pub struct Loader<'a> {
    pub files: &'a dyn Files,
    loaded: HashMap<String, Rc<Template>>,
    /// The templates that wait for the one that is being read.
    outer: Vec<String>,
}

impl<'a> Loader<'a> {
    pub fn new(files: &'a dyn Files) -> Self {
        Self { files, loaded: HashMap::default(), outer: Vec::new() }
    }

    pub fn text(&self, path: &str) -> Result<String, Diagnostic> {
        let bytes = read_file(self.files, path, Code::InvalidInput)?;
        Ok(text::decode(&bytes, path, Code::Syntax)?.into_owned())
    }

    pub fn tree(&self, path: &str) -> Result<Node, Diagnostic> {
        tree::parse(&self.text(path)?, path)
    }

    pub fn template(&mut self, path: &str) -> Result<Rc<Template>, Diagnostic> {
        if let Some(template) = self.loaded.get(path) {
            return Ok(template.clone());
        }
        if self.outer.iter().any(|outer| outer == path) {
            return Err(Diagnostic::error(Code::Cycle, format!("{path} is nested in itself")).in_file(path));
        }
        if self.outer.len() > limits::MODULE_DEPTH {
            let message = format!("stacks are nested more than {} deep", limits::MODULE_DEPTH);
            return Err(Diagnostic::error(Code::LimitExceeded, message).in_file(path));
        }
        let (name, text, root) = unwrapped(path, self.text(path)?)?;
        check_is_template(&root, path)?;
        self.outer.push(path.to_owned());
        let nested = self.nested_in(&root, path)?;
        self.outer.pop();

        let file = SourceFile::new(name, blanked(text, secrets(&root, &nested)));
        let template = Rc::new(Template { file, root, nested });
        self.loaded.insert(path.to_owned(), template.clone());
        Ok(template)
    }

    fn nested_in(&mut self, root: &Node, path: &str) -> Result<BTreeMap<Rc<str>, Rc<Template>>, Diagnostic> {
        let folder = join_path(path, "..");
        let mut nested = BTreeMap::new();
        for entry in root.get("Resources").map_or(&[][..], Node::entries) {
            let kind = entry.value.text_at(&["Type"]);
            let Some((_, property)) = NESTING_TYPES.iter().find(|(name, _)| kind == Some(name)) else { continue };
            // The CDK writes the address that it will upload the template to, and notes the file beside that.
            let written = [["Metadata", "aws:asset:path"], ["Properties", property]];
            let paths = written.iter().filter_map(|keys| entry.value.text_at(keys));
            if let Some(path) = paths.map(|it| join_path(&folder, it)).find(|it| self.files.is_file(it)) {
                nested.insert(entry.key.clone(), self.template(&path)?);
            }
        }
        Ok(nested)
    }
}

/// The template, even inside what `get-template` prints. With its name for messages, and its text.
fn unwrapped(path: &str, text: String) -> Result<(String, String, Node), Diagnostic> {
    let root = tree::parse(&text, path)?;
    // With `--query TemplateBody`, only the body is printed.
    let body = root.get("TemplateBody").unwrap_or(&root);
    match body.text().filter(|inner| inner.contains("Resources")) {
        Some(inner) => {
            let name = format!("{path} (TemplateBody)");
            let inner = text::decode_lossily(inner.as_bytes()).0.into_owned();
            let root = tree::parse(&inner, &name)?;
            Ok((name, inner, root))
        }
        None => Ok((path.to_owned(), text, body.clone())),
    }
}

/// Anything else would be taken for an empty stack, and so for the deletion of everything.
fn check_is_template(root: &Node, path: &str) -> Result<(), Diagnostic> {
    let is_empty_cdk_stack = root.get("Resources").is_none() && path.ends_with(".template.json") && root.is_map();
    let is_resource = |entry: &&tree::Entry| entry.key.starts_with("Fn::") || entry.value.text_at(&["Type"]).is_some();
    let why = match root.get("Resources").filter(|resources| resources.is_map()) {
        Some(resources) => match resources.entries().iter().find(|entry| !is_resource(entry)) {
            Some(entry) => format!("its resource {} has no `Type`", entry.key),
            None => return Ok(()),
        },
        None if is_empty_cdk_stack && root.find(&["Rules", "CheckBootstrapVersion"]).is_some() => return Ok(()),
        None => "it has no `Resources`".to_owned(),
    };
    let help = if root.get("service").is_some() {
        "run `serverless package`, and give .serverless/cloudformation-template-update-stack.json"
    } else if root.get("artifacts").is_some() {
        "give the folder that it is in"
    } else {
        "give a template, what `aws cloudformation get-template` prints, or a cdk.out folder"
    };
    let error = Diagnostic::error(Code::InvalidInput, format!("{path} is not a CloudFormation template: {why}"));
    Err(error.help(help).in_file(path))
}

/// Where a template spells out the value of a `NoEcho` parameter, its own or a nested one's, or refers to a secret.
fn secrets(root: &Node, nested: &BTreeMap<Rc<str>, Rc<Template>>) -> Vec<Range<usize>> {
    let mut holders = Vec::new();
    for parameter in root.get("Parameters").map_or(&[][..], Node::entries).iter().filter(|it| is_secret(&it.value)) {
        holders.extend(["Default", "AllowedValues"].into_iter().filter_map(|key| parameter.value.get(key)));
    }
    for (id, template) in nested {
        let passed = root.find(&["Resources", id, "Properties", "Parameters"]).map_or(&[][..], Node::entries);
        holders
            .extend(passed.iter().filter(|it| template.parameter(&it.key).is_some_and(is_secret)).map(|it| &it.value));
    }
    root.walk(&mut |node| {
        // The CDK puts a reference together from pieces.
        let pieces = node.find(&["Fn::Join"]).and_then(|join| join.items().get(1)).map_or(&[][..], Node::items);
        let mut texts = [node].into_iter().chain(pieces).filter_map(Node::text);
        if texts.any(|text| SECRET_REFERENCES.iter().any(|start| text.contains(start))) {
            holders.push(node);
        }
    });
    let mut places = Vec::new();
    for holder in holders {
        holder.walk(&mut |node| places.extend(node.text().map(|_| node.at.clone())));
    }
    places
}

/// Every offset and line stays where it was.
fn blanked(text: String, places: Vec<Range<usize>>) -> String {
    let mut bytes = text.into_bytes();
    for place in places {
        for byte in bytes.get_mut(place).into_iter().flatten().filter(|byte| !byte.is_ascii_whitespace()) {
            *byte = b'*';
        }
    }
    String::from_utf8(bytes).unwrap_or_default()
}
