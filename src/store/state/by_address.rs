//! Resources by address, as every format holds them.

use std::collections::BTreeMap;
use std::fmt;
use std::marker::PhantomData;

use serde::de::{Error, MapAccess, Visitor};
use serde::{Deserialize, Deserializer};

use crate::vocabulary::address::Address;

/// A merge can leave an address twice, and an ordinary map would silently keep the second.
pub fn each_once<'de, D: Deserializer<'de>, R: Deserialize<'de>>(
    deserializer: D,
) -> Result<BTreeMap<Address, R>, D::Error> {
    deserializer.deserialize_map(Records(PhantomData))
}

struct Records<R>(PhantomData<R>);

impl<'de, R: Deserialize<'de>> Visitor<'de> for Records<R> {
    type Value = BTreeMap<Address, R>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("resources by address")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<Self::Value, A::Error> {
        let mut records = BTreeMap::new();
        while let Some((address, record)) = entries.next_entry::<Address, R>()? {
            if records.insert(address.clone(), record).is_some() {
                return Err(A::Error::custom(format!("{address} is recorded twice")));
            }
        }
        Ok(records)
    }
}
