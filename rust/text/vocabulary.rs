//! From code points to the ids that a model knows them by.

use foldhash::HashMap;

use super::class::is_han;
use super::fold;
use crate::error::{Result, ensure};

/// An unknown Han character.
pub const UNKNOWN: u16 = 0;
/// Any other unknown character, such as an emoji.
pub const UNKNOWN_SYMBOL: u16 = 1;
pub const START: u16 = 2;
pub const STOP: u16 = 3;
pub const RESERVED: usize = 4;
pub const MAX_CHARACTERS: usize = u16::MAX as usize - RESERVED;

/// The code points that Chinese text is nearly all made of, and that are looked up in an array.
/// With the map alone, `cut` takes twice as long.
const COMMON: [std::ops::Range<u32>; 6] =
    [0..0x100, 0x2000..0x2C00, 0x3000..0xA000, 0xFE00..0xFE70, 0xFF00..0xFFF0, 0x1F100..0x1FB00];
const RADICALS: std::ops::Range<u32> = 0x2E80..0x2FE0;
const ARRAY_LEN: usize = 0x20000;

#[derive(Clone)]
pub struct Vocabulary {
    /// Folded characters; the first has id `RESERVED`.
    characters: Vec<u32>,
    /// The model's own folds, such as traditional to simplified, sorted.
    folds: Vec<[u32; 2]>,
    ids: HashMap<u32, u16>,
    /// Ids of the `COMMON` code points; `START`, which no character has, elsewhere.
    common: Box<[u16; ARRAY_LEN]>,
}

impl Vocabulary {
    pub fn new(characters: Vec<u32>, mut folds: Vec<[u32; 2]>) -> Result<Self> {
        ensure!(
            characters.len() <= MAX_CHARACTERS,
            Input,
            "more than {MAX_CHARACTERS} different characters"
        );
        folds.sort_unstable();
        let ids = characters.iter().copied().zip(RESERVED as u16..=u16::MAX).collect();
        let common = vec![START; ARRAY_LEN].try_into().expect("the length is right");
        let mut vocabulary = Self { characters, folds, ids, common };
        for code in COMMON.into_iter().flatten() {
            vocabulary.common[code as usize] = vocabulary.id_of_folded(fold::for_lookup(code));
        }
        for index in 0..vocabulary.folds.len() {
            let [from, to] = vocabulary.folds[index];
            if (from as usize) < ARRAY_LEN {
                vocabulary.common[from as usize] = vocabulary.id_of_folded(fold::for_lookup(to));
            }
        }
        for code in RADICALS {
            vocabulary.common[code as usize] = vocabulary.rare_id(code);
        }
        Ok(vocabulary)
    }

    pub fn characters(&self) -> &[u32] {
        &self.characters
    }

    pub fn folds(&self) -> &[[u32; 2]] {
        &self.folds
    }

    /// The number of ids, reserved ones included.
    pub fn size(&self) -> usize {
        RESERVED + self.characters.len()
    }

    /// The folded character with this id, if it is not a reserved one.
    pub fn character(&self, id: u16) -> Option<u32> {
        self.characters.get(usize::from(id).checked_sub(RESERVED)?).copied()
    }

    /// The form under which a character is looked up. Output always keeps the original.
    pub fn fold(&self, code: u32) -> u32 {
        let code = fold::look_alike(code);
        let own = self.folds.binary_search_by_key(&code, |pair| pair[0]);
        fold::for_lookup(own.map_or(code, |at| self.folds[at][1]))
    }

    pub fn id_of_folded(&self, folded: u32) -> u16 {
        let unknown = if is_han(folded) { UNKNOWN } else { UNKNOWN_SYMBOL };
        self.ids.get(&folded).copied().unwrap_or(unknown)
    }

    #[inline]
    pub fn id(&self, code: u32) -> u16 {
        match self.common.get(code as usize) {
            Some(&id) if id != START => id,
            _ => self.rare_id(code),
        }
    }

    #[cold]
    fn rare_id(&self, code: u32) -> u16 {
        self.id_of_folded(self.fold(code))
    }

    /// Fill `ids` with those of `text`.
    #[inline]
    pub fn encode_into(&self, text: &[u32], ids: &mut [u16]) {
        ids.iter_mut().zip(text).for_each(|(id, &code)| *id = self.id(code));
    }

    pub fn encode(&self, text: &str) -> Vec<u16> {
        text.chars().map(|c| self.id(c.into())).collect()
    }
}
