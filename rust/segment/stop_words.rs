//! Words to leave out.

use foldhash::HashSet;

#[derive(Clone, Debug, Default)]
pub struct StopWords(HashSet<Box<[u32]>>);

impl StopWords {
    #[inline]
    pub fn contains(&self, word: &[u32]) -> bool {
        self.0.contains(word)
    }
}

impl FromIterator<Vec<u32>> for StopWords {
    fn from_iter<Words: IntoIterator<Item = Vec<u32>>>(words: Words) -> Self {
        Self(words.into_iter().map(Vec::into_boxed_slice).collect())
    }
}
