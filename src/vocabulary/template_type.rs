//! What a resource of a CloudFormation template is, which its logical id doesn't say.

/// The types that are planned.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TemplateType {
    Cluster,
    ServerlessCluster,
    Topic,
    Mapping,
    /// A mapping that is written as an event of a SAM function.
    Event,
}
