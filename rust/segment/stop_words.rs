//! Words to leave out.

use foldhash::HashSet;

use crate::text::keys::key_of;
use crate::text::variants::RESPELLINGS;

/// The stop list of every call. It matches a word in any case, width or script.
#[derive(Clone, Debug, Default)]
pub struct StopWords(HashSet<u64>);

impl StopWords {
    #[inline]
    pub fn contains(&self, word: &[u32]) -> bool {
        self.contains_key(key_of(word))
    }

    /// For a caller that has the word's [key](crate::text::keys) already.
    #[inline]
    pub fn contains_key(&self, key: u64) -> bool {
        self.0.contains(&key)
    }
}

impl<Codes: AsRef<[u32]>> FromIterator<Codes> for StopWords {
    fn from_iter<Words: IntoIterator<Item = Codes>>(words: Words) -> Self {
        let mut keys: HashSet<_> = words.into_iter().map(|word| key_of(word.as_ref())).collect();
        for forms in RESPELLINGS.iter().map(|each| [key_of(&each.old), key_of(&each.new)]) {
            if forms.iter().any(|form| keys.contains(form)) {
                keys.extend(forms);
            }
        }
        Self(keys)
    }
}
