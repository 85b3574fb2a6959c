//! Adds a file's blocks to its module, and reports the mistakes that show without evaluating anything.

use std::rc::Rc;

use super::loader::Loader;
use super::module::{Declaration, Module, Namespace, PolicyBlock};
use crate::input::config::blocks::{self, BlockKind, BlockSchema, Fields};
use crate::language::{Block, Body, EvalResult};
use crate::model::{ClusterKind, Kind};
use crate::vocabulary::address::Address;
use crate::vocabulary::diagnostic::{Code, Diagnostic, did_you_mean};
use crate::vocabulary::keyword::Keyword;
use crate::vocabulary::phrases::{clipped, joined, quoted};

const BLOCKS: [&str; 11] =
    ["cluster", "topic", "esm", "variable", "locals", "output", "module", "removed", "pricing", "policy", "owners"];

impl Loader<'_> {
    pub(super) fn declare_all(&self, module: &mut Module, body: Body) {
        for attribute in body.attributes {
            let error = Diagnostic::error(Code::UnknownAttribute, "an attribute must be inside a block");
            self.report(error.help("values for variables go in a *.tfvars file").at(&attribute.name));
        }
        for block in body.blocks {
            self.ok_or_report(self.declare(module, block));
        }
    }

    fn declare(&self, module: &mut Module, block: Block) -> EvalResult<()> {
        match block.kind.as_str() {
            "cluster" => self.declare_cluster(module, block),
            "topic" => {
                check_labels(&block, &["NAME"])?;
                self.declare_resource(module, BlockKind::Topic, block)
            }
            "esm" => {
                check_labels(&block, &["NAME"])?;
                self.declare_resource(module, BlockKind::Esm, block)
            }
            "variable" => {
                let schema = BlockSchema::default()
                    .with_attributes(&["type", "default", "description", "nullable", "sensitive"])
                    .with_block("validation", &["condition", "error_message"]);
                self.declare_variable_or_output(module, Namespace::Variable, &schema, block)
            }
            "output" => {
                let schema =
                    BlockSchema::default().with_attributes(&["value", "description", "sensitive", "depends_on"]);
                self.declare_variable_or_output(module, Namespace::Output, &schema, block)
            }
            "locals" => self.declare_locals(module, block),
            "module" => {
                // Its attributes are checked later, against the variables of the module that it calls.
                check_labels(&block, &["NAME"])?;
                module.insert(Namespace::Module, block_name(&block), Declaration::Other(block))
            }
            "removed" => {
                let schema = BlockSchema::default().with_attributes(&["from"]).with_block("lifecycle", &["destroy"]);
                self.check_names(&block, &schema);
                check_labels(&block, &[])?;
                module.removed.push(block);
                Ok(())
            }
            "pricing" => {
                self.check_names(&block, &Fields::describe(blocks::pricing));
                check_labels(&block, &[])?;
                module.pricing.push(block);
                Ok(())
            }
            "policy" => self.declare_policy(module, block),
            "owners" => {
                self.check_names(&block, &Fields::describe(|fields| blocks::owners(fields, "")));
                // Nothing refers to it, so a team may have any name.
                count_labels(&block, &["TEAM"])?;
                module.owners.push(block);
                Ok(())
            }
            _ => Err(unknown_block(&block).into()),
        }
    }

    fn declare_variable_or_output(
        &self,
        module: &mut Module,
        namespace: Namespace,
        schema: &BlockSchema,
        block: Block,
    ) -> EvalResult<()> {
        check_labels(&block, &["NAME"])?;
        self.check_names(&block, schema);
        if let Some(sensitive) = block.body.get("sensitive")
            && sensitive.span.text() != "false"
        {
            let message = "nothing can be sensitive: plans and state are made to be shared";
            let help = "keep the secret in a secret store, and give its ARN here";
            self.report(Diagnostic::error(Code::InvalidValue, message).help(help).at(&sensitive.span));
        }
        module.insert(namespace, block_name(&block), Declaration::Other(block))
    }

    fn declare_cluster(&self, module: &mut Module, block: Block) -> EvalResult<()> {
        check_labels(&block, &["KIND", "NAME"])?;
        let Some(kind) = ClusterKind::parse(&block.labels[0]) else {
            self.report(unknown_cluster_kind(&block.labels[0]).at(&block.header));
            // The name is still declared, so that references to it are not reported too.
            return module.insert(Namespace::Resource(Kind::Cluster), block_name(&block), Declaration::Other(block));
        };
        self.declare_resource(module, BlockKind::Cluster(kind), block)
    }

    fn declare_resource(&self, module: &mut Module, kind: BlockKind, block: Block) -> EvalResult<()> {
        let name = block_name(&block);
        let schema = self.block_schema(kind);
        let mut errors = schema.mistakes(&block.body);
        errors.extend(blocks::ignore_changes::mistakes(&block.body, &schema));
        for error in errors {
            // A block in a called module has an address for each call, so its errors name none.
            let address = (module.folder == ".").then(|| Address::block(None, &block.kind, &name));
            self.report(Diagnostic { address, ..error });
        }
        module.insert(Namespace::Resource(kind.kind()), name, Declaration::Resource(kind, block))
    }

    fn declare_policy(&self, module: &mut Module, mut block: Block) -> EvalResult<()> {
        const EXPRESSIONS: [&str; 2] = ["condition", "error_message"];
        check_labels(&block, &["NAME"])?;
        self.check_names(&block, &Fields::describe(blocks::policy_settings).with_attributes(&EXPRESSIONS));
        let [condition, error_message] = EXPRESSIONS.map(|name| {
            let attributes = &mut block.body.attributes;
            match attributes.iter().position(|attribute| attribute.name.text() == name) {
                Some(position) => Ok(Rc::new(attributes.remove(position).value)),
                None => {
                    Err(Diagnostic::error(Code::MissingAttribute, format!("`{name}` is required")).at(&block.header))
                }
            }
        });
        module.policies.push(PolicyBlock { condition: condition?, error_message: error_message?, block });
        Ok(())
    }

    fn declare_locals(&self, module: &mut Module, block: Block) -> EvalResult<()> {
        check_labels(&block, &[])?;
        for inner in &block.body.blocks {
            let help = format!("write `{} = {{ … }}`", clipped(&inner.kind, 80));
            self.report(
                Diagnostic::error(Code::UnknownBlock, "`locals` holds only attributes").help(help).at(&inner.header),
            );
        }
        for attribute in block.body.attributes {
            self.ok_or_report(module.insert(
                Namespace::Local,
                attribute.name.text().into(),
                Declaration::Local(attribute),
            ));
        }
        Ok(())
    }

    fn check_names(&self, block: &Block, schema: &BlockSchema) {
        self.diagnostics.borrow_mut().extend(schema.mistakes(&block.body));
    }
}

/// The last label, which `check_labels` has found to be there.
fn block_name(block: &Block) -> Rc<str> {
    block.labels.last().map_or("", String::as_str).into()
}

fn count_labels(block: &Block, wanted: &[&str]) -> EvalResult<()> {
    if block.labels.len() != wanted.len() {
        let labels: String = wanted.iter().map(|label| format!(" \"{label}\"")).collect();
        let message = format!("this block is written `{}{labels} {{ … }}`", block.kind);
        return Err(Diagnostic::error(Code::Syntax, message).at(&block.header).into());
    }
    Ok(())
}

/// Checks that there is a label for each of `wanted`, and that the last is a name that a reference can use.
fn check_labels(block: &Block, wanted: &[&str]) -> EvalResult<()> {
    count_labels(block, wanted)?;
    if let Some(name) = block.labels.last()
        && hcl::Identifier::new(name.as_str()).is_err()
    {
        let message = format!("{} can't be a label", quoted(name));
        let help = "use letters, digits, _ and -, starting with a letter; a resource's real name can go in `name`";
        return Err(Diagnostic::error(Code::InvalidValue, message).help(help).at(&block.header).into());
    }
    Ok(())
}

fn unknown_cluster_kind(written: &str) -> Diagnostic {
    let help = did_you_mean(written, ClusterKind::spellings())
        .unwrap_or_else(|| format!("the kinds are {}", joined(ClusterKind::spellings(), ", ")));
    Diagnostic::error(Code::UnknownBlock, format!("there is no cluster kind {}", quoted(written))).help(help)
}

fn unknown_block(block: &Block) -> Diagnostic {
    let help = match block.kind.as_str() {
        "resource" | "provider" | "data" | "terraform" => {
            "that is Terraform's; leave it in a .tf file, and run `terraform show -json tfplan | brokerplan plan --terraform -`".to_owned()
        }
        "moved" => "it isn't needed: a renamed block is matched by what it is in the cloud".to_owned(),
        "import" => "use the command `brokerplan import`".to_owned(),
        other => did_you_mean(other, BLOCKS).unwrap_or_else(|| format!("the blocks are {}", joined(BLOCKS, ", "))),
    };
    Diagnostic::error(Code::UnknownBlock, format!("there is no block `{}`", clipped(&block.kind, 80)))
        .help(help)
        .at(&block.header)
}
