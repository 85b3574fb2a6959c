//! An estate as it would be if a suggestion were written into it.

use crate::knowledge::capacity::resize::default_memory;
use crate::model::{Cluster, Estate, Service};
use crate::vocabulary::address::Address;
use crate::vocabulary::attr::Attr;
use crate::vocabulary::diagnostic::Suggestion;
use crate::vocabulary::units::{Bytes, Rate};

pub fn follow(estate: &mut Estate, address: &Address, suggestion: &Suggestion) {
    if let Some(cluster) = estate.clusters.get_mut(address) {
        resize(cluster, suggestion);
    }
    if let Some(topic) = estate.topics.get_mut(address) {
        topic.spec.partitions = suggestion.partitions.or(topic.spec.partitions);
        topic.spec.replication_factor = suggestion.replication_factor.or(topic.spec.replication_factor);
    }
    if let Some(esm) = estate.esms.get_mut(address) {
        esm.spec.batch_size = suggestion.batch_size.unwrap_or(esm.spec.batch_size);
        if let Some(provisioned) = &mut esm.spec.provisioned {
            provisioned.min_pollers = suggestion.min_pollers.unwrap_or(provisioned.min_pollers);
            provisioned.max_pollers = suggestion.max_pollers.unwrap_or(provisioned.max_pollers);
            provisioned.group = suggestion.group.as_deref().map(Into::into).or(provisioned.group.take());
        }
    }
}

fn resize(cluster: &mut Cluster, suggestion: &Suggestion) {
    let disk = suggestion.disk_gib.map(Bytes::gib);
    let rate = |mb_s: Option<u32>| mb_s.map(|mb_s| Rate::mb(mb_s.into()));
    cluster.spec.throttle = rate(suggestion.throttle_mb_s).or(cluster.spec.throttle);
    match &mut cluster.spec.service {
        Service::Google(google) => {
            google.vcpu = suggestion.vcpu.unwrap_or(google.vcpu);
            let unchanged =
                if cluster.origin.wrote(Attr::Memory) { google.memory } else { default_memory(google.vcpu) };
            google.memory = suggestion.memory_gib.map_or(unchanged, Bytes::gib);
            google.disk_per_broker = disk.or(google.disk_per_broker);
        }
        Service::Msk(msk) => {
            if let Some(instance_type) = &suggestion.instance_type {
                msk.instance_type = instance_type.as_str().into();
            }
            msk.brokers = suggestion.brokers.unwrap_or(msk.brokers);
            msk.disk_per_broker = disk.or(msk.disk_per_broker);
            msk.provisioned_throughput = rate(suggestion.provisioned_throughput_mb_s).or(msk.provisioned_throughput);
        }
        Service::SelfManaged(own) => own.disk_per_broker = disk.or(own.disk_per_broker),
        Service::External(_) => {}
    }
}
