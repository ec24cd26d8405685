//! Words to leave out.

use crate::text::key_table::KeyTable;
use crate::text::keys::key_of;
use crate::text::variants::RESPELLINGS;

/// The stop list of every call. It matches a word in any case, width or script.
#[derive(Clone, Debug)]
pub struct StopWords(KeyTable<bool>);

impl StopWords {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    #[inline]
    pub fn contains(&self, word: &[u32]) -> bool {
        self.contains_key(key_of(word))
    }

    /// For a caller that has the word's [key](crate::text::keys) already.
    #[inline]
    pub fn contains_key(&self, key: u64) -> bool {
        self.0.get(key)
    }
}

impl<Codes: AsRef<[u32]>> FromIterator<Codes> for StopWords {
    fn from_iter<Words: IntoIterator<Item = Codes>>(words: Words) -> Self {
        let keys: Vec<_> = words.into_iter().map(|word| key_of(word.as_ref())).collect();
        // In a sparse table the first slot nearly always has the answer.
        let mut table = KeyTable::with_capacity(keys.len() + 8 * keys.len().min(1024));
        keys.into_iter().for_each(|key| _ = table.get_or_insert(key, true));
        for forms in RESPELLINGS.iter().map(|each| [key_of(&each.old), key_of(&each.new)]) {
            if forms.iter().any(|&form| table.get(form)) {
                forms.into_iter().for_each(|form| _ = table.get_or_insert(form, true));
            }
        }
        Self(table)
    }
}
