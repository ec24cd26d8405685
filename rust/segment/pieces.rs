//! Dividing a long text into pieces, which bounds the memory that it takes and lets threads share
//! it. Where they end depends on the text and the segmenter's settings alone.

use super::draft::Piece;
use super::user_words::{MAX_USER_WORD, UserSearch, UserWords};
use crate::rules::{Gap, Marks, scan};
use crate::text::Traits;
use crate::text::class::is_han;
use crate::text::sentences::is_stop;

/// A text of more characters than this is divided, into pieces of about half as many or more.
pub const LONG_TEXT: usize = 8192;
/// How much text is needed to choose the end of a piece: the rules and user words look past it.
const WINDOW: usize = LONG_TEXT + MAX_USER_WORD;
/// How many places of each kind are tried, since a look for user words is dear.
const TRIES: usize = 16;

pub struct OwnedPiece {
    pub text: Vec<u32>,
    matched: Vec<Gap>,
    /// Where it starts in the whole text.
    pub offset: u32,
    /// Whether it starts inside a token that is too long for the piece before.
    pub continues: bool,
}

impl OwnedPiece {
    pub(super) fn as_piece(&self) -> Piece<'_> {
        Piece { text: &self.text, matched: &self.matched }
    }
}

pub struct Pieces<'a, Codes> {
    codes: Codes,
    /// What patterns say of each gap of the whole text; empty if there are none.
    matched: Vec<Gap>,
    user_words: Option<&'a UserWords>,
    /// The text from `offset` on, as far as it has been read.
    window: Vec<u32>,
    offset: usize,
    inside_token: bool,
    search: UserSearch,
    marks: Marks,
}

fn is_among(code: u32, marks: &str) -> bool {
    marks.chars().any(|mark| code == u32::from(mark))
}

/// Places that no rule joins across, by the characters on each side, best first: after a line,
/// after a sentence, after a pause, and between Han characters.
const PLACES: [fn(u32, u32) -> bool; 4] = [
    |before, after| before == u32::from('\n') && !Traits::of(after).is_space(),
    |before, after| is_stop(before) && is_han(after),
    |before, after| {
        is_among(before, "，、；") && is_han(after)
            || Traits::of(before).is_space() && !Traits::of(after).is_space()
    },
    |before, after| is_han(before) && is_han(after) && !Traits::of(after).has(Traits::COMBINES),
];

impl<'a, Codes: Iterator<Item = u32>> Pieces<'a, Codes> {
    pub fn new(codes: Codes, matched: Vec<Gap>, user_words: Option<&'a UserWords>) -> Self {
        let (window, search, marks) = Default::default();
        Self { codes, matched, user_words, window, offset: 0, inside_token: false, search, marks }
    }

    /// The first good place from half of [`LONG_TEXT`] on, in no pattern's match or user word.
    fn natural_end(&mut self) -> Option<usize> {
        let (text, matched) = (&self.window, self.matched.get(self.offset..).unwrap_or_default());
        let open = |at: &usize| matched.get(*at).is_none_or(|&gap| gap < Gap::Join);
        let places = |fits: fn(u32, u32) -> bool| {
            let all = (LONG_TEXT / 2..LONG_TEXT).filter(move |&at| fits(text[at - 1], text[at]));
            all.filter(open).take(TRIES)
        };
        let clear = |&at: &usize| {
            self.user_words.is_none_or(|words| !words.crosses(text, at, &mut self.search))
        };
        PLACES.into_iter().flat_map(places).find(clear)
    }

    /// For text with no natural end: a gap that the rules leave open. None if it is all one token.
    fn open_gap(&mut self) -> Option<usize> {
        scan(&self.window, &mut self.marks);
        self.marks.add_matches(self.matched.get(self.offset..).unwrap_or_default());
        let (gaps, late) = (&self.marks.gaps, LONG_TEXT / 2..=LONG_TEXT);
        let first = |wanted: Gap| late.clone().find(|&at| gaps[at] == wanted);
        let before_a_long_token = || (1..LONG_TEXT / 2).rfind(|&at| gaps[at] <= Gap::Cut);
        first(Gap::Cut).or_else(|| first(Gap::Free)).or_else(before_a_long_token)
    }
}

impl<Codes: Iterator<Item = u32>> Iterator for Pieces<'_, Codes> {
    type Item = OwnedPiece;

    fn next(&mut self) -> Option<OwnedPiece> {
        self.window.extend(self.codes.by_ref().take(WINDOW - self.window.len()));
        let end = match self.window.len() {
            0 => return None,
            len @ ..=LONG_TEXT => Some(len),
            _ => self.natural_end().or_else(|| self.open_gap()),
        };
        let continues = std::mem::replace(&mut self.inside_token, end.is_none());
        let len = end.unwrap_or(LONG_TEXT);
        let piece = OwnedPiece {
            text: self.window[..len].to_vec(),
            matched: self.matched.get(self.offset..self.offset + len).unwrap_or_default().to_vec(),
            offset: self.offset as u32,
            continues,
        };
        self.window.drain(..len);
        self.offset += len;
        Some(piece)
    }
}
