//! The subnets and keys that clusters and mappings refer to.

use std::collections::{BTreeMap, BTreeSet};

use super::instance::{Instance, Side, Type};
use super::neighbours::agreed;
use super::reader::Reader;
use crate::knowledge::capacity::services::msk::ZONES;
use crate::model::{Action, SourceAccess, Text, Withheld};
use crate::vocabulary::attr::Attr;
use crate::vocabulary::diagnostic::{Code, Diagnostic};
use crate::vocabulary::message::{assignment, message};

/// `None` if there are none.
pub fn set(texts: Vec<Text>) -> Option<BTreeSet<Text>> {
    if texts.is_empty() {
        return None;
    }
    let member = |(text, position)| match text {
        Text::Withheld(reason) => Text::WithheldMember(reason, position),
        known => known,
    };
    Some(texts.into_iter().zip(1..).map(member).collect())
}

/// The id of a new subnet is unknown to Terraform, but is made only of its project, region and name.
pub fn google_subnets(reader: &Reader) -> Option<BTreeSet<Text>> {
    let mut subnets = reader.value("subnets").texts("", "subnet");
    if !subnets.contains(&Text::UNKNOWN) {
        return set(subnets);
    }
    let mut new = BTreeSet::new();
    for block in reader.expression(reader.path("subnets")).as_array().into_iter().flatten() {
        let found = reader.follow_expression(&block["subnet"]);
        if let [only] = reader.among(&found, Type::GoogleSubnet)[..]
            && let Some(values) = only.values(reader.side)
            && values.is_unknown("id")
            && found.mentions.iter().all(|mention| mention.attribute != "self_link")
            && let [Some(project), Some(region), Some(name)] = ["project", "region", "name"].map(|it| values.known(it))
        {
            new.insert(format!("projects/{project}/regions/{region}/subnetworks/{name}"));
        }
    }
    for (subnet, id) in subnets.iter_mut().filter(|subnet| **subnet == Text::UNKNOWN).zip(new) {
        *subnet = id.into();
    }
    set(subnets)
}

/// As with a subnet, the id of a new key is made of names that are known.
pub fn google_key(reader: &Reader) -> Option<Text> {
    let written = reader.text("kms_key")?;
    if written != Text::UNKNOWN {
        return Some(written);
    }
    Some(new_key_id(reader).map_or(written, Text::from))
}

fn new_key_id(reader: &Reader) -> Option<String> {
    let key = reader.referent(reader.path("kms_key"), Type::GoogleKey)?;
    let ring = match key.values.known("key_ring") {
        Some(id) => Some(id).filter(|id| id.starts_with("projects/"))?.to_owned(),
        None => {
            let ring = key.referent("key_ring", Type::GoogleKeyRing)?.values;
            let (project, location, name) = (ring.known("project")?, ring.known("location")?, ring.known("name")?);
            format!("projects/{project}/locations/{location}/keyRings/{name}")
        }
    };
    Some(format!("{ring}/cryptoKeys/{}", key.values.known("name")?))
}

/// An MSK cluster's subnets, and their VPC.
pub fn msk_subnets(reader: &mut Reader, brokers: u32) -> (Option<BTreeSet<Text>>, Option<String>) {
    let path = reader.path("subnets");
    let listed = reader.values.texts(path, "");
    let resources = subnet_resources(reader, &listed, path);
    let subnets = match reader.values.why_withheld(path) {
        Some(reason) => withheld_subnets(reader, reason, brokers, resources.len()),
        None => set(listed),
    };
    if subnets.as_ref().is_some_and(|subnets| subnets.len() == resources.len()) {
        check_zones_differ(reader, &resources);
    }
    (subnets, vpc(reader, &resources))
}

/// The VPC through which a mapping reaches a self-managed source.
pub fn mapping_vpc(reader: &Reader, access: &BTreeSet<SourceAccess>) -> Option<String> {
    let listed: Vec<Text> = access.iter().filter_map(SourceAccess::subnet).collect();
    let mut resources = subnet_resources(reader, &listed, "");
    if listed.contains(&Text::UNKNOWN) {
        for block in reader.expression(reader.path("source_access")).as_array().into_iter().flatten() {
            resources.extend(reader.among(&reader.follow_expression(&block["uri"]), Type::Subnet));
        }
    }
    vpc(reader, &resources)
}

/// Those with the ids that are `listed` or, while some are unknown, those that `path` refers to.
fn subnet_resources<'a>(reader: &Reader<'_, 'a>, listed: &[Text], path: &str) -> Vec<&'a Instance> {
    if !path.is_empty() && !listed.iter().all(Text::is_known) {
        return reader.referents(path, Type::Subnet);
    }
    // A subnet never changes its VPC or its zone, so either side will do.
    let with_id = |id| Side::BOTH.into_iter().find_map(|side| reader.references.named(side, Type::Subnet, id).pop());
    listed.iter().filter_map(Text::known).filter_map(with_id).collect()
}

fn vpc(reader: &Reader, subnets: &[&Instance]) -> Option<String> {
    Some(agreed(reader, subnets, "vpc_id")?.known("")?.to_owned())
}

/// The subnets of a cluster never change, so this can only happen to a new one.
fn check_zones_differ(reader: &mut Reader, subnets: &[&Instance]) {
    if !matches!(reader.instance.action, Some(Action::Create | Action::Replace)) {
        return;
    }
    let mut by_zone = BTreeMap::new();
    for subnet in subnets {
        let Some(values) = subnet.values(reader.side) else { continue };
        let Some(zone) = values.known("availability_zone").or(values.known("availability_zone_id")) else { continue };
        let Some(other) = by_zone.insert(zone, &subnet.address) else { continue };
        let message = format!("{other} and {} are both in {zone}, and MSK takes one subnet in a zone", subnet.address);
        // How many subnets an unknown list has is only inferred.
        let finding = match reader.value("subnets").why_withheld("") {
            Some(_) => Diagnostic::warning(Code::Subnet, message),
            None => Diagnostic::error(Code::Subnet, message),
        };
        reader.report(reader.path("subnets"), finding.help("give each subnet its own `availability_zone`"));
        return;
    }
}

/// There is one subnet to a zone, so their number matters even while their ids are unknown. The references suggest a
/// number. If the brokers don't divide by that but by another, they get the benefit of the doubt, and a warning.
fn withheld_subnets(reader: &mut Reader, reason: Withheld, brokers: u32, referred: usize) -> Option<BTreeSet<Text>> {
    let referred = Some(referred as u32).filter(|count| ZONES.contains(count));
    let dividing = referred.into_iter().chain(ZONES.rev()).find(|&zones| brokers.is_multiple_of(zones));
    let zones = dividing.or(referred).unwrap_or(*ZONES.end());
    if referred != Some(zones) {
        reader.origin.withheld.push(("client_subnets", reason));
    }
    if let Some(referred) = referred
        && referred != zones
    {
        let message = format!(
            "{brokers} brokers can't be shared equally among the {referred} subnets that it refers to, if it uses them all"
        );
        let help = message!("{} works", assignment(Attr::Brokers, brokers.next_multiple_of(referred)));
        reader.report(reader.path("brokers"), Diagnostic::warning(Code::BrokersPerZone, message).help(help));
    }
    set(vec![Text::Withheld(reason); zones as usize])
}
