//! The stacks at a path: one template, or all those that the CDK has written to a folder.

use std::rc::Rc;

use foldhash::HashMap;

use super::template::{Loader, Template};
use super::tree::Node;
use crate::language::{Files, join_path};
use crate::model::{Manager, RootName};
use crate::vocabulary::address::Address;
use crate::vocabulary::diagnostic::{Code, Diagnostic};
use crate::vocabulary::limits;

const MANIFEST: &str = "manifest.json";

/// A template or a folder, among some files.
#[derive(Clone, Copy)]
pub struct Source<'a> {
    pub files: &'a dyn Files,
    pub path: &'a str,
}

#[derive(Clone)]
pub struct Stack {
    pub name: RootName,
    pub template: Rc<Template>,
    /// `None` for a template that is given by itself.
    pub cdk: Option<Rc<Synthesized>>,
}

/// What the CDK says of a stack.
pub struct Synthesized {
    /// CloudFormation's name for it.
    pub stack_name: String,
    pub account: Option<String>,
    pub region: Option<String>,
    /// The line of the app that made each construct, by the construct's path.
    pub lines: HashMap<String, String>,
    /// The path of each construct, by its logical id.
    pub constructs: HashMap<String, String>,
}

impl Stack {
    pub fn manager(&self) -> Manager {
        Manager::Stack { name: self.name.clone() }
    }

    /// What stands before its addresses in a plan.
    pub fn qualifier(&self) -> Option<&str> {
        self.cdk.as_ref().and(Some(self.name.as_str()).filter(|_| self.name != RootName::default()))
    }

    pub fn address(&self, id: &str) -> Address {
        Address::new(id).qualified_by(self.qualifier())
    }

    /// The account and the region, as far as they are known.
    pub fn environment(&self) -> [Option<&str>; 2] {
        self.cdk.as_ref().map_or([None; 2], |cdk| [cdk.account.as_deref(), cdk.region.as_deref()])
    }

    /// Whether CloudFormation takes the two for one, whatever the app calls them.
    pub fn is_deployed_as(&self, other: &Self) -> bool {
        let names = self.cdk.as_ref().zip(other.cdk.as_ref());
        names.is_some_and(|(own, others)| own.stack_name == others.stack_name)
            && self.environment() == other.environment()
    }
}

impl Source<'_> {
    pub fn is_assembly(self) -> bool {
        self.files.is_file(&join_path(self.path, MANIFEST))
    }

    pub fn is_there(self) -> bool {
        self.files.is_file(&self.main_file())
    }

    /// The template, or the folder's manifest.
    pub fn main_file(self) -> String {
        if self.is_assembly() { join_path(self.path, MANIFEST) } else { self.path.to_owned() }
    }

    /// `name` is for a template that is given by itself.
    pub(super) fn stacks(self, name: &RootName) -> Result<Vec<Stack>, Diagnostic> {
        let mut loader = Loader::new(self.files);
        let refusal = |why: &str| {
            let error = Diagnostic::error(Code::InvalidInput, format!("{} {why}", self.path));
            Err(error.help("give a template, or the folder that `cdk synth` writes"))
        };
        if self.is_assembly() {
            let mut assembly =
                Assembly { loader, app: join_path(self.path, ".."), folders: Vec::new(), stacks: Vec::new() };
            assembly.read(self.path)?;
            if assembly.stacks.is_empty() {
                refusal("has a manifest.json that lists no stack")
            } else {
                Ok(assembly.stacks)
            }
        } else if self.files.list(self.path).is_ok_and(|entries| !entries.is_empty()) {
            refusal("is a folder without a manifest.json")
        } else {
            Ok(vec![Stack { name: name.clone(), template: loader.template(self.path)?, cdk: None }])
        }
    }
}

struct Assembly<'a> {
    loader: Loader<'a>,
    /// The folder that the app's code is likely to be in.
    app: String,
    /// Those that have been read. A stage has one of its own.
    folders: Vec<String>,
    stacks: Vec<Stack>,
}

impl Assembly<'_> {
    fn read(&mut self, folder: &str) -> Result<(), Diagnostic> {
        let path = join_path(folder, MANIFEST);
        let invalid = |why: String| Diagnostic::error(Code::InvalidInput, format!("{path} {why}")).in_file(&path);
        if self.folders.iter().any(|it| it == folder) || self.folders.len() >= limits::STACKS {
            return Err(invalid("is listed twice, or among too many stages".to_owned()));
        }
        self.folders.push(folder.to_owned());
        let manifest = self.loader.tree(&path)?;
        for entry in manifest.get("artifacts").map_or(&[][..], Node::entries) {
            let (key, artifact) = (&entry.key, &entry.value);
            let file = |property| match artifact.text_at(&["properties", property]) {
                Some(file) => Ok(join_path(folder, file)),
                None => Err(invalid(format!("gives {key} no `{property}`"))),
            };
            match artifact.text_at(&["type"]) {
                Some("cdk:cloud-assembly") => self.read(&file("directoryName")?)?,
                Some("aws:cloudformation:stack") => {
                    let cdk = self.synthesized(key, artifact, folder)?;
                    let names = artifact.text_at(&["displayName"]).into_iter().chain([cdk.stack_name.as_str(), key]);
                    let is_free = |name: &RootName| self.stacks.iter().all(|stack| stack.name != *name);
                    let name = names.filter_map(|name| name.parse().ok()).find(is_free);
                    let name = name.ok_or_else(|| invalid(format!("gives {key} no name of its own")))?;
                    let template = self.loader.template(&file("templateFile")?)?;
                    self.stacks.push(Stack { name, template, cdk: Some(cdk.into()) });
                }
                _ if file("templateFile").is_ok() || file("directoryName").is_ok() => {
                    return Err(invalid(format!("gives {key} a type that is neither a stack's nor a stage's")));
                }
                _ => {}
            }
        }
        Ok(())
    }

    fn synthesized(&self, key: &str, artifact: &Node, folder: &str) -> Result<Synthesized, Diagnostic> {
        let environment = artifact.text_at(&["environment"]).and_then(|it| it.strip_prefix("aws://")?.split_once('/'));
        let known = |part: &str| (!part.starts_with("unknown-")).then(|| part.to_owned());
        let mut cdk = Synthesized {
            stack_name: artifact.text_at(&["properties", "stackName"]).unwrap_or(key).to_owned(),
            account: environment.and_then(|(account, _)| known(account)),
            region: environment.and_then(|(_, region)| known(region)),
            lines: HashMap::default(),
            constructs: HashMap::default(),
        };
        // Older releases of the CDK keep the metadata in the manifest.
        let apart = artifact.text_at(&["additionalMetadataFile"]).map(|file| join_path(folder, file));
        let apart =
            apart.filter(|path| self.loader.files.is_file(path)).map(|path| self.loader.tree(&path)).transpose()?;
        for construct in artifact.get("metadata").into_iter().chain(&apart).flat_map(Node::entries) {
            let path = construct.key.trim_start_matches('/');
            let of_type = |name| construct.value.items().iter().find(|it| it.text_at(&["type"]) == Some(name));
            let Some(id) = of_type("aws:cdk:logicalId") else { continue };
            cdk.constructs.extend(id.text_at(&["data"]).map(|id| (id.to_owned(), path.to_owned())));
            let frames = of_type("aws:cdk:creationStack").and_then(|it| it.get("data")).or(id.get("trace"));
            let line = frames.map_or(&[][..], Node::items).iter().find_map(|frame| self.line_of(frame.text()?));
            cdk.lines.extend(line.map(|line| (path.to_owned(), line)));
        }
        Ok(cdk)
    }

    /// `lib/app.js:12`, from `worker (/home/me/shop/lib/app.js:12:10)`. `None` for a frame that is not the user's.
    fn line_of(&self, frame: &str) -> Option<String> {
        let place = frame.rsplit_once('(').map_or(frame, |(_, place)| place).trim_end_matches(')').replace('\\', "/");
        let is_number = |text: &str| text.parse::<u32>().is_ok();
        let (start, last) = place.rsplit_once(':').filter(|(_, last)| is_number(last))?;
        let (file, line) = start.rsplit_once(':').filter(|(_, line)| is_number(line)).unwrap_or((start, last));
        if file.starts_with("node:") || file.contains("/node_modules/") || file.contains("/site-packages/") {
            return None;
        }
        // The path is one on the machine that ran the app, so only as much of it counts as leads to a file here.
        let endings = file.match_indices('/').map(|(slash, _)| file[slash + 1..].trim_start_matches('/'));
        let mut candidates = endings.map(|ending| join_path(&self.app, ending));
        let here = candidates.find(|path| self.loader.files.is_file(path));
        Some(format!("{}:{line}", here.as_deref().or(file.rsplit('/').next())?))
    }
}
