//! The text to pretrain on: a file of code points, read in blocks in a shuffled order. Only the
//! characters' counts are held in memory.

use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use fastrand::Rng;

use crate::error::{Result, ensure};
use crate::text::class::is_space;
use crate::text::vocabulary::{MAX_CHARACTERS, RESERVED, START, STOP};
use crate::text::{Vocabulary, fold};

/// Windows are read this many at a time.
pub const BLOCK: usize = 64;
/// A character gets a vector if it occurs this often, and at least once in so many characters.
/// The second bound keeps the table from growing with the text.
const LEAST_COUNT: u64 = 5;
const RAREST: u64 = 4_000_000;
const HELD_OUT_BLOCKS: u64 = 512;
/// The size of the table that corrupt characters are drawn from.
const NOISE: usize = 1 << 18;

pub struct RawText {
    path: PathBuf,
    len: u64,
    pub vocabulary: Vocabulary,
    /// Identifies the text, so that a checkpoint is not resumed on another.
    pub digest: (u32, u64),
    /// Ids in proportion to their frequency to the power of 0.75.
    noise: Vec<u16>,
}

/// Pairs of a true and a corrupt window.
#[derive(Default)]
pub struct Windows {
    /// Per pair, the ids around the centre.
    pub contexts: Vec<u16>,
    /// Per pair, the true centre and the corrupt one.
    pub centres: Vec<u16>,
}

fn code_points(bytes: &[u8]) -> impl Iterator<Item = u32> {
    bytes.as_chunks().0.iter().map(|&bytes| u32::from_le_bytes(bytes).min(char::MAX.into()))
}

/// The digest of a text after one more character. Checkpoints hold digests, so this never changes.
fn extend_digest(digest: u32, code: u32) -> u32 {
    (digest.rotate_left(15) ^ (code & 0xFFFF)).wrapping_mul(0x9E37_79B1)
}

impl RawText {
    /// `path` holds UTF-32LE. Rare characters become unknown.
    pub fn open(path: &Path) -> Result<Self> {
        let (mut counts, mut digest, mut len) = (vec![0_u64; char::MAX as usize + 1], 0, 0);
        let (mut file, mut bytes) = (File::open(path)?, Vec::new());
        while (&mut file).take(1 << 20).read_to_end(&mut bytes)? > 0 {
            for code in code_points(&bytes) {
                counts[code as usize] += 1;
                digest = extend_digest(digest, code);
            }
            len += bytes.len() as u64 / 4;
            bytes.clear();
        }
        let mut folded = std::collections::BTreeMap::<u32, u64>::new();
        for (code, &count) in
            (0..).zip(&counts).filter(|&(code, &count)| count > 0 && !is_space(code))
        {
            *folded.entry(fold::for_lookup(code)).or_default() += count;
        }
        let mut folded: Vec<_> = folded.into_iter().collect();
        folded.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
        ensure!(folded.len() >= 2, Input, "the text has fewer than two different characters");
        let least = LEAST_COUNT.max(len / RAREST);
        // A text too small to have frequent characters keeps all that it has.
        let least = if folded[1].1 < least { 1 } else { least };
        folded.retain(|&(_, count)| count >= least);
        folded.truncate(MAX_CHARACTERS);

        let weights = || folded.iter().map(|&(_, count)| (count as f64).powf(0.75));
        let (total, mut sum, mut noise) = (weights().sum::<f64>(), 0.0, Vec::new());
        for (weight, id) in weights().zip(RESERVED as u16..=u16::MAX) {
            sum += weight;
            noise.resize((sum / total * NOISE as f64) as usize, id);
        }
        let vocabulary =
            Vocabulary::new(folded.into_iter().map(|(code, _)| code).collect(), Vec::new())?;
        Ok(Self { path: path.to_owned(), len, vocabulary, digest: (digest, len), noise })
    }

    pub fn reader(&self) -> Result<File> {
        Ok(File::open(&self.path)?)
    }

    fn blocks(&self) -> u64 {
        self.len.div_ceil(BLOCK as u64)
    }

    fn held_out(&self) -> u64 {
        HELD_OUT_BLOCKS.min(self.blocks() / 20)
    }

    /// The number of blocks in one pass of training.
    pub fn pass(&self) -> u64 {
        self.blocks() - self.held_out()
    }

    /// A permutation of the blocks that spreads any run of them evenly over the text.
    fn scattered(&self, index: u64) -> u64 {
        let gcd = |mut a: u64, mut b: u64| {
            while b != 0 {
                (a, b) = (b, a % b);
            }
            a
        };
        let blocks = self.blocks();
        let stride =
            ((blocks as f64 * 0.618_034) as u64..).find(|&stride| gcd(stride, blocks) == 1);
        (u128::from(index) * u128::from(stride.unwrap_or(1)) % u128::from(blocks)) as u64
    }

    pub fn training_block(&self, index: u64) -> u64 {
        self.scattered(self.held_out() + index % self.pass())
    }

    /// Blocks that training never sees, unless the text is too small to spare one.
    pub fn held_out_blocks(&self) -> impl Iterator<Item = u64> {
        (0..self.held_out().max(1)).map(|index| self.scattered(index))
    }

    /// Append the windows of one block. Whitespace ends a sentence.
    pub fn read(
        &self,
        file: &mut File,
        block: u64,
        radius: usize,
        rng: &mut Rng,
        windows: &mut Windows,
    ) -> Result<()> {
        let first = block * BLOCK as u64;
        let (from, to) =
            (first.saturating_sub(radius as u64), self.len.min(first + (BLOCK + radius) as u64));
        let mut bytes = vec![0; (to - from) as usize * 4];
        file.seek(SeekFrom::Start(from * 4))?;
        file.read_exact(&mut bytes)?;
        let mut ids = vec![STOP; radius - (first - from) as usize];
        ids.extend(
            code_points(&bytes)
                .map(|code| if is_space(code) { STOP } else { self.vocabulary.id(code) }),
        );
        ids.resize(BLOCK + 2 * radius, STOP);
        for window in ids.windows(2 * radius + 1).filter(|window| window[radius] != STOP) {
            let corrupt = self.noise[rng.usize(..self.noise.len())];
            if corrupt != window[radius] {
                let (before, after) = (&window[..radius], &window[radius + 1..]);
                let edge = before.iter().rposition(|&id| id == STOP).map_or(0, |at| at + 1);
                windows
                    .contexts
                    .extend((0..radius).map(|at| if at < edge { START } else { before[at] }));
                let edge = after.iter().position(|&id| id == STOP).unwrap_or(radius);
                windows
                    .contexts
                    .extend((0..radius).map(|at| if at < edge { after[at] } else { STOP }));
                windows.centres.extend([window[radius], corrupt]);
            }
        }
        Ok(())
    }
}
