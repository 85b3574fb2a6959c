//! Where in AWS a mapping lives, as far as the state tells.

use crate::model::{Arn, EsmSpec, Estate, Source};

#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct AccountRegion {
    pub region: Option<String>,
    pub account: Option<String>,
}

impl AccountRegion {
    pub fn of_arn(arn: Arn) -> Self {
        Self { region: Some(arn.region.to_owned()), account: Some(arn.account.to_owned()) }
    }

    /// A function that is known only by name is taken to be where its source is.
    pub fn of_mapping(spec: &EsmSpec, estate: &Estate) -> Self {
        if let Some(arn) = spec.function.arn() {
            return Self::of_arn(arn);
        }
        let (arn, region) = match &spec.source {
            Source::Queue(source) => (source.queue.known(), None),
            Source::Kafka(source) => match estate.clusters.get(&source.cluster) {
                Some(cluster) => (cluster.spec.service.arn(), cluster.spec.service.aws_region()),
                None => (None, None),
            },
        };
        match arn.and_then(Arn::parse) {
            Some(arn) => Self::of_arn(arn),
            None => Self { region: region.map(str::to_owned), account: None },
        }
    }
}
