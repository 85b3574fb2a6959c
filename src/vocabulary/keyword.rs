//! Enums that users type as keywords, such as `"manual"`.

/// An enum with one spelling for each variant.
pub trait Keyword: Copy + 'static {
    const ALL: &'static [Self];

    fn as_str(self) -> &'static str;

    /// Accepts any letter case, with `-` or `_`.
    fn parse(text: &str) -> Option<Self> {
        let folded = |text: &str| text.trim().to_ascii_lowercase().replace('-', "_");
        let wanted = folded(text);
        Self::ALL.iter().copied().find(|keyword| folded(keyword.as_str()) == wanted)
    }

    fn spellings() -> impl Iterator<Item = &'static str> {
        Self::ALL.iter().map(|keyword| keyword.as_str())
    }
}

/// Declares an enum that is a [`Keyword`], and is written as that keyword in every format.
macro_rules! keywords {
    ($(#[$meta:meta])* pub enum $name:ident { $($(#[$variant_meta:meta])* $variant:ident = $text:literal,)+ }) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[derive(serde::Serialize, serde::Deserialize, schemars::JsonSchema)]
        $(#[$meta])*
        pub enum $name {
            $($(#[$variant_meta])* #[serde(rename = $text)] $variant,)+
        }

        impl $crate::vocabulary::keyword::Keyword for $name {
            const ALL: &'static [Self] = &[$(Self::$variant,)+];

            fn as_str(self) -> &'static str {
                match self {
                    $(Self::$variant => $text,)+
                }
            }
        }

        impl std::fmt::Display for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.pad($crate::vocabulary::keyword::Keyword::as_str(*self))
            }
        }
    };
}
pub(crate) use keywords;
