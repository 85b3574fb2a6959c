//! From any input to changes. This is the only place that tells one kind of input from another.

use std::path::PathBuf;

use super::configuration;
use super::failure::{Failure, Outcome};
use super::others::With;
use super::templates::Templates;
use crate::engine::policy;
use crate::engine::rules::{Allow, ReviewOptions};
use crate::host::git::{Branch, Revision};
use crate::host::{self, Disk, UsageFile};
use crate::input::config::{self, Assignment, Loaded, Policy};
use crate::input::history::Root;
use crate::input::{consent, matching, terraform};
use crate::language::Files;
use crate::model::{Changes, Estate, FrontEnd, OwnerRule, PriceOverrides, Usage};
use crate::vocabulary::diagnostic::{Code, Diagnostic, FindingName};

/// What says how the estate is to be.
pub enum Input {
    /// The HCL of the working directory.
    Configuration { assignments: Vec<Assignment>, destroy: bool },
    /// Nothing: the states are taken as they are.
    States,
    /// `terraform show -json` of a saved plan.
    Terraform { plan: PathBuf, root: Root },
    /// A template, or the stacks of a CDK app.
    CloudFormation(Templates),
}

impl Input {
    pub fn front_end(&self) -> FrontEnd {
        match self {
            Self::Configuration { .. } | Self::States => FrontEnd::Hcl,
            Self::Terraform { .. } => FrontEnd::Terraform,
            Self::CloudFormation(_) => FrontEnd::CloudFormation,
        }
    }

    /// Whether the base has a version of its own. If not, nothing tells what the base would plan.
    pub(super) fn is_in_the_repository(&self) -> bool {
        match self {
            Self::Configuration { .. } | Self::States => true,
            Self::Terraform { .. } => false,
            Self::CloudFormation(templates) => templates.are_files(),
        }
    }
}

/// Which version of the user's files is read.
#[derive(Clone, Copy)]
pub(super) enum Sources<'a> {
    Checkout,
    /// Under `--base`, what a merge would leave.
    Merge(&'a Branch),
    /// Under `--base`, the base's own.
    Tip(&'a Branch),
    /// The checkout, with edits that are only being tried.
    Edited(&'a dyn Files),
}

impl<'a> Sources<'a> {
    fn tip(self) -> Option<&'a Revision> {
        if let Self::Merge(branch) | Self::Tip(branch) = self { Some(&branch.tip) } else { None }
    }

    pub fn files(self) -> &'a dyn Files {
        match self {
            Self::Checkout => &Disk,
            Self::Merge(branch) => &branch.merged,
            Self::Tip(branch) => &branch.tip,
            Self::Edited(files) => files,
        }
    }

    /// Other states are no part of the branch's change, so both of its plans have the same.
    fn for_other_states(self) -> &'a dyn Files {
        match self {
            Self::Checkout | Self::Edited(_) => &Disk,
            Self::Merge(branch) | Self::Tip(branch) => &branch.merged,
        }
    }
}

/// An input, and what is read beside every input.
pub struct Request {
    pub input: Input,
    /// Files and folders of policies, besides the configuration's own.
    pub policies: Vec<PathBuf>,
    /// Without it, the usual usage file, if there is one.
    pub usage: Option<PathBuf>,
    pub with: With,
    pub options: ReviewOptions,
}

/// A change that is yet to be judged, with all that was read for it.
#[derive(Default)]
pub(super) struct Proposal {
    /// Of this state alone.
    pub changes: Changes,
    /// Under `--with`, the same among the other states' resources, and everyone's usage.
    pub joint: Option<(Changes, Usage)>,
    pub owners: Vec<OwnerRule>,
    pub prices: PriceOverrides,
    pub policies: Vec<Policy>,
    pub usage: Usage,
    pub options: ReviewOptions,
    /// From reading. With an error among them, `changes` lacks the resources that it affects.
    pub diagnostics: Vec<Diagnostic>,
}

impl Proposal {
    pub fn read(request: &Request, sources: Sources, recorded: &Estate) -> Outcome<Self> {
        let mut proposal = Self::read_input(request, sources, recorded)?;
        if !request.with.paths.is_empty() {
            let mut usage = proposal.usage.clone();
            if let Some(others) = request.with.read(sources.for_other_states(), recorded, &mut usage)? {
                proposal.joint = Some((others.join(&proposal.changes)?, usage));
            }
        }
        for changes in proposal.joint.iter_mut().map(|(joint, _)| joint).chain([&mut proposal.changes]) {
            changes.before.assign_owners(&proposal.owners);
            changes.after.assign_owners(&proposal.owners);
        }
        Ok(proposal)
    }

    fn read_input(request: &Request, sources: Sources, recorded: &Estate) -> Outcome<Self> {
        let files = sources.files();
        let usage = UsageFile(request.usage.as_deref()).load(files)?;
        let mut options = ReviewOptions { consents: consent::read(files).map_err(Failure)?, ..request.options.clone() };
        match &request.input {
            Input::Configuration { assignments, destroy } => {
                let Loaded { desired, policies, owners, mut diagnostics } = configuration::load(files, assignments);
                let (policies, owners) =
                    request.all_policies(sources, policies, owners).unwrap_or_else(|Failure(mistakes)| {
                        diagnostics.extend(mistakes);
                        Default::default()
                    });
                if diagnostics.iter().any(|found| found.code == Code::LimitExceeded) {
                    return Err(Failure(diagnostics));
                }
                if *destroy {
                    // To ask for that is to consent to what it destroys.
                    let consented = [Code::DataLoss, Code::WrongState];
                    options.allow.extend(consented.map(|code| Allow { name: FindingName::Code(code), address: None }));
                }
                let prices = desired.prices.clone();
                let compare = if *destroy { matching::destroy } else { matching::compare };
                Ok(Self {
                    changes: compare(recorded.clone(), desired),
                    joint: None,
                    prices,
                    policies,
                    owners,
                    usage,
                    options,
                    diagnostics,
                })
            }
            Input::States => {
                let (policies, owners) = request.all_policies(sources, Vec::new(), Vec::new())?;
                Ok(Self { changes: matching::unchanged(recorded), policies, owners, usage, options, ..Self::default() })
            }
            Input::CloudFormation(templates) => {
                let (policies, owners) = request.all_policies(sources, Vec::new(), Vec::new())?;
                Ok(Self {
                    changes: templates.changes(files, sources.tip(), recorded)?,
                    policies,
                    owners,
                    usage,
                    options,
                    ..Self::default()
                })
            }
            Input::Terraform { plan, root } => {
                let (policies, owners) = request.all_policies(sources, Vec::new(), Vec::new())?;
                let (bytes, name) = host::read_input(plan)?;
                // The plan was made from the checkout, so that is where its places are.
                let changes = terraform::read(&bytes, &name, root, &Disk, recorded)?;
                Ok(Self { changes, policies, owners, usage, options, ..Self::default() })
            }
        }
    }
}

impl Request {
    /// For a command that asks about an estate, and so needs no configuration if there is a state.
    pub(super) fn or_states_alone(self, recorded: &Estate) -> Self {
        let has_states = !self.with.paths.is_empty() || *recorded != Estate::default();
        let wants_configuration = matches!(self.input, Input::Configuration { destroy: false, .. });
        if has_states && wants_configuration && !config::has_configuration(&Disk) {
            return Self { input: Input::States, ..self };
        }
        self
    }

    /// Those of `--policy`, and then the configuration's own.
    fn all_policies(
        &self,
        sources: Sources,
        own: Vec<Policy>,
        own_owners: Vec<OwnerRule>,
    ) -> Outcome<(Vec<Policy>, Vec<OwnerRule>)> {
        let files = sources.files();
        let mut paths: Vec<String> = self.policies.iter().map(|path| host::relative_name(path)).collect();
        if let Sources::Tip(_) = sources {
            // The branch may have brought them.
            paths.retain(|path| files.is_file(path) || files.list(path).is_ok_and(|entries| !entries.is_empty()));
        }
        let (given, owners) = config::load_policies(files, &paths).map_err(Failure)?;
        Ok((policy::gather(given, own).map_err(Failure)?, [owners, own_owners].concat()))
    }
}
