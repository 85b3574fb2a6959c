//! Which of an estate's values may be secret, and so are stored and printed only as digests.

use super::data::Data;
use super::estate::Estate;
use super::imported::OtherSettings;
use super::resource::Esm;
use super::sealing::{is_sealed, seal_credentials, sealed};
use super::text::Text;

/// Among a mapping's other settings, the key with which Lambda encrypts its filters.
const FILTER_KEY: &str = "KMSKeyArn";
/// Among the other settings. Their values are free text, in which people put anything.
pub const TAGS: &str = "Tags";

/// Seals the credentials of every URI, at any depth. True if there were any.
pub fn seal_uris(data: &mut Data) -> bool {
    match data {
        Data::String(text) => seal_credentials(text),
        Data::Array(items) => seal_each(items, seal_uris),
        Data::Object(fields) => seal_each(fields.values_mut(), seal_uris),
        Data::Null | Data::Bool(_) | Data::Number(_) => false,
    }
}

/// Unlike `any`, it doesn't stop at the first that had a secret.
fn seal_each<T>(all: impl IntoIterator<Item = T>, seal: impl FnMut(T) -> bool) -> bool {
    all.into_iter().map(seal).filter(|&had_secret| had_secret).count() > 0
}

/// True if they had a secret.
pub fn seal_other_settings(settings: &mut OtherSettings) -> bool {
    let tags = settings.get_mut(TAGS).and_then(Data::as_object_mut).into_iter().flatten();
    let in_tags = seal_each(tags, |(key, value)| match value {
        Data::String(text) if !is_sealed(text) => {
            *text = sealed(text, key);
            true
        }
        _ => false,
    });
    seal_each(settings.values_mut(), seal_uris) || in_tags
}

impl Esm {
    /// Lambda keeps its filters encrypted, so they are as secret here.
    pub fn encrypts_filters(&self) -> bool {
        self.other_settings.contains_key(FILTER_KEY)
    }

    /// True if it had a secret.
    pub fn seal_secrets(&mut self) -> bool {
        let in_filters = self.encrypts_filters() && self.spec.seal_filters();
        let in_registry = match self.spec.schema_registry.as_mut().map(|registry| &mut registry.uri) {
            Some(Text::Known(uri)) => seal_credentials(uri),
            _ => false,
        };
        seal_other_settings(&mut self.other_settings) || in_filters || in_registry
    }
}

impl Estate {
    /// True if it had a secret.
    pub fn seal_secrets(&mut self) -> bool {
        let described = self.clusters.values_mut().filter_map(|cluster| cluster.imported.other_settings.as_mut());
        let in_clusters = seal_each(described, seal_other_settings);
        let in_esms = seal_each(self.esms.values_mut(), Esm::seal_secrets);
        seal_each(self.outputs.values_mut(), seal_uris) || in_clusters || in_esms
    }
}
