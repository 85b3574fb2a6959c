//! Keeps secrets out of all that is stored or printed.
//!
//! A secret is sealed as it is read: its digest takes its place, so a change to it still shows. Sealing what is sealed
//! changes nothing, so a record, a listing and a generated block all compare as equal.

use std::sync::LazyLock;

use regex::{Captures, Regex};
use sha2::{Digest, Sha256};

use super::data::Data;
use super::estate::Estate;
use super::imported::OtherSettings;
use super::resource::Esm;
use super::text::Text;

const OPENING: &str = "(secret sha256:";
const DIGEST_BYTES: usize = 8;
/// Among a mapping's other settings, the key with which Lambda encrypts its filters.
const FILTER_KEY: &str = "KMSKeyArn";
/// Among the other settings. Their values are free text, in which people put anything.
const TAGS: &str = "Tags";

/// `SCHEME://USER:PASSWORD@HOST` or `SCHEME://TOKEN@HOST`. A password may have `/` and `@` in it, unescaped.
static CREDENTIALS: LazyLock<Option<Regex>> = LazyLock::new(|| {
    Regex::new(
        r"(?-u)(?<before>://[!-~&&[^:/@]]*:)(?<secret>[!-~]+)(?<host>@[[:word:].-]*)|://(?<token>[!-~&&[^:/@]]+)@",
    )
    .ok()
});

/// Whether a digest stands in for all or some of `text`. No cloud may be sent it.
pub fn is_sealed(text: &str) -> bool {
    text.contains(OPENING)
}

/// `context` keeps one secret from having the same digest wherever it is used.
pub(super) fn sealed(secret: &str, context: &str) -> String {
    let digest = Sha256::new().chain_update(context).chain_update([0]).chain_update(secret).finalize();
    format!("{OPENING}{})", hex::encode(&digest[..DIGEST_BYTES]))
}

/// True if `text` had a URI with credentials.
fn seal_credentials(text: &mut String) -> bool {
    if !text.contains('@') || !text.contains("://") || is_sealed(text) {
        return false;
    }
    let Some(pattern) = CREDENTIALS.as_ref().filter(|pattern| pattern.is_match(text)) else { return false };
    let seal = |found: &Captures| match found.name("token") {
        Some(token) => format!("://{}@", sealed(token.as_str(), "")),
        None => {
            let (before, host) = (&found["before"], &found["host"]);
            format!("{before}{}{host}", sealed(&found["secret"], &format!("{before}{host}")))
        }
    };
    *text = pattern.replace_all(text, seal).into_owned();
    true
}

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

#[cfg(test)]
mod tests {
    use super::*;

    fn after_sealing(text: &str) -> String {
        let mut text = text.to_owned();
        seal_credentials(&mut text);
        text
    }

    #[test]
    fn credentials_are_sealed_once_however_they_are_written() {
        for secret in ["me:hunter2", ":hunter2", "hunter2", "me:a/hunter2+b", "me:a@hunter2", "me:a:hunter2"] {
            let uri = after_sealing(&format!("https://{secret}@registry.example.com:8081/v1"));
            assert!(is_sealed(&uri) && !uri.contains("hunter2"), "{uri}");
            assert!(uri.ends_with(")@registry.example.com:8081/v1"), "{uri}");
            assert_eq!(after_sealing(&uri), uri);
        }
    }

    #[test]
    fn other_text_stays_as_it_is() {
        for text in ["https://example.com:8081/v1", "https://example.com/@me", "see https://a.b:1 or ask me@a.b"] {
            assert_eq!(after_sealing(text), text);
        }
    }
}
