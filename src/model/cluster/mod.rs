//! The settings of a cluster: those that every cluster has, and those of its service.

mod google;
mod msk;
mod service;
mod unmanaged;

use std::collections::BTreeMap;

use rust_decimal::Decimal;
use serde::Serialize;
use serde_json::json;

pub use self::google::Google;
pub use self::msk::Msk;
pub use self::service::{ClusterKind, Host, Rebalance, Service};
pub use self::unmanaged::{External, SelfManaged};
use super::attribute::{Attribute, Attributes, Leads, Tabled, attributes};
use super::cloud_names::{GoogleName, Locator};
use super::data::{Data, is_default};
use super::field::Field;
use super::kind::Kind;
use super::lifecycle::Lifecycle;
use super::origin::Origin;
use super::spec::Spec;
use super::text::Text;
use crate::vocabulary::attr::Attr;
use crate::vocabulary::keyword::keywords;
use crate::vocabulary::units::Rate;

keywords! {
    #[derive(Default)]
    pub enum BalanceBy {
        #[default]
        Count = "count",
        Traffic = "traffic",
        Disk = "disk",
    }
}

impl Field for BalanceBy {}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct ClusterSpec {
    pub name: Text,
    #[serde(flatten)]
    pub service: Service,
    pub rebalance: Rebalance,
    pub balance_by: BalanceBy,
    /// In percent.
    pub rebalance_tolerance: Decimal,
    /// The most that a broker copies for a reassignment. See [`Self::throttle`].
    #[serde(skip_serializing_if = "is_default")]
    pub throttle: Option<Rate>,
    /// The brokers' values for the configs that a topic doesn't set.
    #[serde(skip_serializing_if = "is_default")]
    pub topic_defaults: Option<BTreeMap<String, String>>,
    #[serde(skip_serializing_if = "is_default")]
    pub owner: Option<String>,
}

attributes!(ClusterSpec besides service {
    name.replaces_where_fixed().leads(Leads::Everywhere),
    rebalance.local(),
    balance_by.local(),
    rebalance_tolerance.local(),
    throttle.local(),
    topic_defaults.local().kept(),
    owner.local(),
});

impl ClusterSpec {
    pub const DEFAULT_REBALANCE_TOLERANCE: Decimal = Decimal::TEN;
    const DEFAULT_THROTTLE: Rate = Rate::mb(50);

    /// With the service's default way of rebalancing.
    pub fn new(name: impl Into<Text>, service: Service) -> Self {
        Self {
            name: name.into(),
            rebalance: service.default_rebalance(),
            service,
            balance_by: BalanceBy::Count,
            rebalance_tolerance: Self::DEFAULT_REBALANCE_TOLERANCE,
            throttle: None,
            topic_defaults: None,
            owner: None,
        }
    }

    /// A cluster that is known only by what points at it.
    pub fn external(locator: &Locator) -> Self {
        Self::new(locator.name(), Service::External(External::at(locator)))
    }

    pub fn kind(&self) -> ClusterKind {
        self.service.kind()
    }

    pub fn throttle(&self) -> Rate {
        self.throttle.unwrap_or(Self::DEFAULT_THROTTLE)
    }

    pub fn locator(&self) -> Locator {
        match &self.service {
            Service::Google(google) => Locator::Google(GoogleName {
                project: google.project.clone(),
                location: google.location.clone(),
                name: self.name.clone(),
            }),
            Service::Msk(msk) => {
                Locator::Msk { name: self.name.clone(), region: msk.region().map(str::to_owned), arn: msk.arn.clone() }
            }
            Service::SelfManaged(own) => Locator::from_servers(&own.bootstrap_servers),
            Service::External(external) => external.locator(),
        }
    }

    /// Its name and region, without the ARN that tells it from an earlier cluster of that name.
    pub fn place(&self) -> Locator {
        match self.locator() {
            Locator::Msk { name, region, arn: _ } => Locator::Msk { name, region, arn: None },
            other => other,
        }
    }

    pub(super) fn all_attributes() -> Attributes {
        let services = [Google::attributes(), Msk::attributes(), SelfManaged::attributes(), External::attributes()];
        Self::attributes_with(services.concat())
    }

    fn attributes_with(of_service: Vec<&'static Attribute>) -> Attributes {
        Attributes([<Self as Tabled>::attributes(), of_service, vec![&Lifecycle::BLOCK]].concat())
    }
}

impl Spec for ClusterSpec {
    const KIND: Kind = Kind::Cluster;

    fn attributes(&self) -> Attributes {
        Self::attributes_with(match self.service {
            Service::Google(_) => Google::attributes(),
            Service::Msk(_) => Msk::attributes(),
            Service::SelfManaged(_) => SelfManaged::attributes(),
            Service::External(_) => External::attributes(),
        })
    }

    fn value(&self, path: &str) -> Option<Data> {
        match path {
            "throttle" => Some(json!(self.throttle())),
            _ => self.value_at(path).or_else(|| self.service.settings().value_at(path)),
        }
    }

    fn withholds_text(&self, path: &str) -> bool {
        self.withholds(path) || self.service.settings().withholds(path)
    }

    fn has_withheld_text(&self) -> bool {
        self.is_withheld() || self.service.settings().is_withheld()
    }

    fn inherit(&mut self, recorded: &Self) {
        self.keep_left_out(recorded);
        match (&mut self.service, &recorded.service) {
            (Service::Google(new), Service::Google(old)) => {
                new.keep_spelling_of_project(old);
                new.keep_left_out(old);
            }
            (Service::Msk(new), Service::Msk(old)) => {
                let written_arn = new.arn.clone();
                new.keep_left_out(old);
                // An ARN holds the cluster's name, so it can't outlive that.
                if self.name != recorded.name {
                    new.arn = written_arn;
                }
            }
            (Service::SelfManaged(new), Service::SelfManaged(old)) => new.keep_left_out(old),
            (Service::External(new), Service::External(old)) => new.keep_left_out(old),
            _ => {}
        }
    }

    fn copy_attributes(&mut self, other: &Self, is_taken: &dyn Fn(&Attribute) -> bool) {
        self.copy_from(other, is_taken);
        match (&mut self.service, &other.service) {
            (Service::Google(own), Service::Google(other)) => own.copy_from(other, is_taken),
            (Service::Msk(own), Service::Msk(other)) => own.copy_from(other, is_taken),
            (Service::SelfManaged(own), Service::SelfManaged(other)) => own.copy_from(other, is_taken),
            (Service::External(own), Service::External(other)) => own.copy_from(other, is_taken),
            _ => {}
        }
    }

    fn copy_attribute_part(&mut self, other: &Self, name: &str, part: &str) {
        self.copy_part_from(other, name, part);
        match (&mut self.service, &other.service) {
            (Service::Google(own), Service::Google(other)) => own.copy_part_from(other, name, part),
            (Service::Msk(own), Service::Msk(other)) => own.copy_part_from(other, name, part),
            (Service::SelfManaged(own), Service::SelfManaged(other)) => own.copy_part_from(other, name, part),
            (Service::External(own), Service::External(other)) => own.copy_part_from(other, name, part),
            _ => {}
        }
    }

    fn forcing(before: &Self, after: &Self, _fixed: &[&str]) -> Vec<&'static str> {
        // The name of a cluster that no service creates is only a label.
        let fixed: &[&str] = if before.kind().is_made_by_service() { &["name"] } else { &[] };
        let of_service = match (&before.service, &after.service) {
            (Service::Google(old), Service::Google(new)) => Google::forcing_replacement(old, new, fixed),
            (Service::Msk(old), Service::Msk(new)) => Msk::forcing_replacement(old, new, fixed),
            (Service::SelfManaged(old), Service::SelfManaged(new)) => SelfManaged::forcing_replacement(old, new, fixed),
            (Service::External(old), Service::External(new)) => External::forcing_replacement(old, new, fixed),
            // The same cluster may be taken over from its owner, or handed to one.
            _ if before.locator().is(&after.locator()) => return Vec::new(),
            _ => return vec!["kind"],
        };
        [Self::forcing_replacement(before, after, fixed), of_service].concat()
    }

    fn drop_cloud_ids(&mut self, _replaced: &Self, origin: &Origin) {
        if let Service::Msk(msk) = &mut self.service
            && !origin.wrote(Attr::Arn)
        {
            msk.arn = None;
        }
    }
}
