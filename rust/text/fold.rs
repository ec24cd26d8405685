//! Folding: giving the variants of a character one form. Output always keeps the original.

use std::sync::LazyLock;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use unicode_normalization::UnicodeNormalization;

use super::class::{Class, class, is_space, narrow};
use super::code_points::character;

/// The Han character that a radical or a compatibility ideograph stands for; otherwise itself.
#[inline]
pub fn look_alike(code: u32) -> u32 {
    match code {
        0x2E80..=0x2FDF | 0xF900..=0xFAFF | 0x2F800..=0x2FA1F => unified(character(code)).into(),
        _ => code,
    }
}

#[cold]
fn unified(own: char) -> char {
    /// The supplementary radicals from U+2E80 on, by Unicode's Equivalent_Unified_Ideograph. The
    /// others have a normal form, which Unicode never changes.
    const SUPPLEMENT: &str = "\
        ⺀厂乛乚乙亻冂𠘨刀刂卜㔾小小兀尣尢𡯂巳幺彑𫜹忄心扌攵⺚旡日月歺母民氵氺灬爫爫丬牛\
        犭王𤴔目示礻𥫗糹纟罓罒㓁冗𦉫羊𦍌𦍋耂肀聿肉𦥑艹艹艹虎衤覀西见角𧢲讠贝𧾷车辶辶辶邑\
        钅長镸长门𨸏阝雨青韦页风飞食𩙿飠饣𩠐马骨鬼鱼鸟卤麦黄黾斉齐歯齿竜龙龜亀龟";
    let listed = SUPPLEMENT.chars().nth(own as usize - 0x2E80);
    listed.or_else(|| own.nfkc().next()).unwrap_or(own)
}

/// The form under which every model looks a character up: full-width forms become ASCII, every
/// digit `0` and every letter `a`. Stored models depend on it.
#[inline]
pub fn for_lookup(code: u32) -> u32 {
    match class(code) {
        Class::Digit => '0'.into(),
        Class::Letter => 'a'.into(),
        _ => narrow(code),
    }
}

/// The form under which words are compared: narrow, in lower case and simplified, with one kind
/// of blank and no look-alikes.
#[inline]
pub fn for_matching(code: u32) -> u32 {
    /// Filled as characters are met; 0 is not yet.
    static KNOWN: [AtomicU32; 0x10000] = [const { AtomicU32::new(0) }; 0x10000];
    let known = KNOWN.get(code as usize);
    match known.map_or(0, |known| known.load(Relaxed)) {
        0 => {
            let folded = work_out_for_matching(code);
            known.inspect(|known| known.store(folded, Relaxed));
            folded
        }
        folded => folded,
    }
}

#[cold]
fn work_out_for_matching(code: u32) -> u32 {
    let Some(narrow) = char::from_u32(narrow(look_alike(code))) else { return code };
    if is_space(code) && !narrow.is_control() {
        return ' '.into();
    }
    // By way of the capital, so that σ and the final ς agree.
    let only =
        |cased: &mut dyn ExactSizeIterator<Item = char>| cased.next().filter(|_| cased.len() == 0);
    let capital = only(&mut narrow.to_uppercase()).unwrap_or(narrow);
    simplified(capital.to_lowercase().next().unwrap_or(narrow).into())
}

fn simplified(code: u32) -> u32 {
    /// OpenCC's traditional characters, each with its simplified form, sorted.
    /// `recipes/simplified.py` writes the file.
    static PAIRS: LazyLock<Vec<[char; 2]>> = LazyLock::new(|| {
        let characters = include_str!("simplified.txt").chars().filter(|c| !c.is_ascii());
        characters.collect::<Vec<_>>().as_chunks().0.to_vec()
    });
    let found = PAIRS.binary_search_by_key(&character(code), |pair| pair[0]);
    found.map_or(code, |at| PAIRS[at][1].into())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn folded(text: &str, fold: fn(u32) -> u32) -> String {
        text.chars().map(|c| character(fold(c.into()))).collect()
    }

    #[test]
    fn lookup_folds_widths_digits_and_letters() {
        assert_eq!(folded("１9Ｚéя，中Ⅲ𠮷", for_lookup), "00aaa,中Ⅲ𠮷");
    }

    #[test]
    fn radicals_and_compatibility_ideographs_are_the_characters_that_they_look_like() {
        assert_eq!(
            folded("⼀⽂⾞\u{F9DD}\u{2F800}⻄⻅⻓⻋⻔⻢⺠⻑文", look_alike),
            "一文車利丽西见长车门马民長文"
        );
    }

    #[test]
    fn matching_folds_width_case_script_and_blanks() {
        assert_eq!(folded("５Ｇ ÉЯςß\u{A0}臺灣\n\0😀", for_matching), "5g éяσß 台湾\n\0😀");
    }
}
