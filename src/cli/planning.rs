//! The flags that say what to plan.

use std::path::PathBuf;

use clap::Args;

use super::options::{self, Measurements, VariableFlags};
use crate::engine::rules::{Allow, ReviewOptions};
use crate::input::history::Root;
use crate::model::RootName;
use crate::ops::{Input, Request, Templates, With, Workspace};
use crate::vocabulary::address::Address;

/// Which input to read. Without any of these, it is the HCL.
#[derive(Args, Default)]
pub struct InputFlags {
    /// Read `terraform show -json` of a saved plan in place of the HCL; - is the standard input
    #[arg(long, value_name = "PLAN.json", group = "tool", conflicts_with_all = VariableFlags::IDS)]
    terraform: Option<PathBuf>,
    /// Read a template of CloudFormation's or SAM's, or the CDK's cdk.out, in place of the HCL
    #[arg(long, value_name = "PATH", group = "tool")]
    cloudformation: Option<PathBuf>,
    /// Compare with this template, cdk.out or output of `aws cloudformation get-template`, and not with the state
    #[arg(long, value_name = "PATH", requires = "cloudformation", conflicts_with = "terraform")]
    deployed: Option<PathBuf>,
    /// Name the Terraform root or the stack that the plan is of, so that several can share a state [default: default]
    #[arg(long, value_name = "NAME", requires = "tool")]
    root: Option<RootName>,
    /// Drop the record of a resource that is gone, and of all that is on it; NAME/ is all of a root's
    #[arg(long, value_name = "ADDRESS", requires = "tool")]
    forget: Vec<String>,
}

impl InputFlags {
    pub fn request(&self, configuration: &Configuration, measurements: &Measurements) -> Request {
        let root =
            Root { name: self.root.clone(), forget: self.forget.iter().map(|text| Address::new(text)).collect() };
        let assignments = configuration.variables.0.clone();
        let input = match (self.terraform.clone(), self.cloudformation.clone()) {
            (Some(plan), _) => Input::Terraform { plan, root },
            (_, Some(path)) => {
                Input::CloudFormation(Templates { path, deployed: self.deployed.clone(), root, assignments })
            }
            (None, None) => Input::Configuration { assignments, destroy: false },
        };
        let options = ReviewOptions { allow: configuration.allow.clone(), ..ReviewOptions::default() };
        Request { input, policies: Vec::new(), usage: measurements.usage.clone(), with: With::default(), options }
    }
}

/// For every command that makes a whole plan.
#[derive(Args)]
pub struct Planning {
    #[command(flatten)]
    input: InputFlags,
    /// Plan to destroy everything that is recorded, except what is only observed
    #[arg(long, conflicts_with = "tool")]
    destroy: bool,
    #[command(flatten)]
    configuration: Configuration,
    #[command(flatten)]
    policies: PolicyFlags,
    #[command(flatten)]
    others: OtherStates,
    #[command(flatten)]
    measurements: Measurements,
}

impl Planning {
    /// The flags that mean nothing beside a saved plan.
    pub const IDS: [&str; 11] = [
        "terraform",
        "cloudformation",
        "deployed",
        "root",
        "forget",
        "destroy",
        "var",
        "var-file",
        "allow",
        "policy",
        "with",
    ];

    pub fn request(&self, workspace: &Workspace) -> Request {
        let mut request = self.input.request(&self.configuration, &self.measurements);
        if let Input::Configuration { destroy, .. } = &mut request.input {
            *destroy = self.destroy;
        }
        Request { policies: self.policies.policy.clone(), with: self.others.beside(workspace), ..request }
    }
}

#[derive(Args)]
pub struct PolicyFlags {
    /// Also check the policies in this file or folder; only --allow makes an exception to them
    #[arg(long, value_name = "PATH")]
    pub policy: Vec<PathBuf>,
}

#[derive(Args)]
pub struct OtherStates {
    /// Count in another repository's state, or every state under a folder; it is never written
    #[arg(long, value_name = "STATE")]
    with: Vec<PathBuf>,
}

impl OtherStates {
    pub fn beside(&self, workspace: &Workspace) -> With {
        With { paths: self.with.clone(), own_state: workspace.state.clone() }
    }
}

/// How to read the HCL.
#[derive(Args)]
pub struct Configuration {
    #[command(flatten)]
    pub variables: VariableFlags,
    /// Turn a finding into a note, everywhere or at one address; a policy's code is policy.NAME
    #[arg(long, value_name = "CODE[:ADDRESS]", value_parser = options::allowance)]
    allow: Vec<Allow>,
}
