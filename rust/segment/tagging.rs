//! Tags: their names, and giving one to each token.

use std::ops::Range;

use foldhash::HashMap;

use super::draft::Draft;
use super::spans::Spans;
use crate::error::{Result, ensure};
use crate::kernel::{Kernel, with_ops};
use crate::model::names::NAME_TAGS;
use crate::model::{PUNCTUATION_TAGS, StoredModel};
use crate::predict::{KnownWords, Lines, UNTAGGED};
use crate::rules::Shape;

const MAX_TAGS: usize = 4096;
/// The kind of a person's name.
pub const PERSON: usize = 0;

/// The tags that suit each shape of token, in the tag sets of People's Daily, the Chinese
/// Treebank, Universal Dependencies and GSD. The first that a model has is used.
const SHAPE_TAGS: [(Shape, &[&str]); 6] = [
    (Shape::Space, &["w", "PU", "PUNCT", "SYM"]),
    (Shape::Symbol, &PUNCTUATION_TAGS),
    (Shape::Word, &["nx"]),
    (Shape::Address, &["nx", "URL", "X", "FW"]),
    (Shape::Number, &["m", "CD", "NUM"]),
    (Shape::Time, &["t", "NT"]),
];

#[derive(Clone)]
pub struct Tags {
    /// The model's tags, then one for whitespace if none suits, then those of user words alone.
    pub names: Vec<String>,
    of_the_model: usize,
    ids: HashMap<String, u16>,
    /// [`UNTAGGED`] where the model has no tag for a shape.
    by_shape: [u16; Shape::COUNT],
    /// The tags of the kinds of name, if the model finds names; and its tag for a common noun.
    of_names: Option<[u16; NAME_TAGS.len()]>,
    pub noun: Option<u16>,
    /// By tag, whether it is that of a kind of name, or a finer one such as `ntu`.
    are_of_names: Vec<bool>,
}

fn is_of_a_name(tag: &str) -> bool {
    NAME_TAGS.iter().any(|kind| tag.starts_with(kind))
}

impl Tags {
    pub fn new(model: &StoredModel) -> Self {
        let labels = &model.labels;
        let (mut names, mut by_shape) = (labels.to_vec(), [UNTAGGED; Shape::COUNT]);
        for (shape, suitable) in SHAPE_TAGS {
            let found = suitable.iter().find_map(|name| labels.iter().position(|own| own == name));
            by_shape[shape as usize] = found.map_or(UNTAGGED, |tag| tag as u16);
        }
        if !labels.is_empty() && by_shape[Shape::Space as usize] == UNTAGGED {
            by_shape[Shape::Space as usize] = names.len() as u16;
            names.push("space".into());
        }
        let ids = names.iter().cloned().zip(0..).collect();
        let noun =
            ["n", "NN", "NOUN"].iter().find_map(|name| labels.iter().position(|own| own == name));
        let noun = noun.map(|tag| tag as u16);
        let are_of_names = names.iter().map(|name| is_of_a_name(name)).collect();
        let mut tags = Self {
            names,
            of_the_model: labels.len(),
            ids,
            by_shape,
            of_names: None,
            noun,
            are_of_names,
        };
        if model.names.is_some() {
            tags.of_names = Some(NAME_TAGS.map(|name| tags.add(name)));
        }
        model
            .lexicon
            .sources
            .iter()
            .flat_map(|source| &source.tags)
            .for_each(|tag| _ = tags.add(tag));
        tags
    }

    /// The id of exactly this tag, which is added if it is new.
    fn add(&mut self, name: &str) -> u16 {
        *self.ids.entry(name.to_owned()).or_insert_with(|| {
            self.names.push(name.to_owned());
            self.are_of_names.push(is_of_a_name(name));
            self.names.len() as u16 - 1
        })
    }

    #[inline]
    pub fn is_of_a_name(&self, tag: u16) -> bool {
        self.are_of_names.get(usize::from(tag)) == Some(&true)
    }

    pub fn is_of_a_person(&self, tag: u16) -> bool {
        self.names[usize::from(tag)].starts_with(NAME_TAGS[PERSON])
    }

    /// The tag for a word that the name finder has put in no name.
    #[inline]
    pub fn outside_names(&self, tag: u16) -> u16 {
        self.noun.filter(|_| self.is_of_a_name(tag)).unwrap_or(tag)
    }

    pub fn of_name(&self, kind: usize) -> Option<u16> {
        Some(self.of_names?[kind])
    }

    pub fn existing(&self, name: &str) -> Option<u16> {
        self.ids.get(name).copied()
    }

    /// The id of a tag, which is added if it is new. `NR` is the model's `nr` if it has no `NR`.
    pub fn id(&mut self, name: &str) -> Result<u16> {
        if let Some(id) = self.existing(name) {
            return Ok(id);
        }
        let mut own = self.names[..self.of_the_model].iter();
        if let Some(id) = own.position(|known| known.eq_ignore_ascii_case(name)) {
            return Ok(*self.ids.entry(name.to_owned()).or_insert(id as u16));
        }
        ensure!(self.names.len() < MAX_TAGS, Input, "more than {MAX_TAGS} different tags");
        Ok(self.add(name))
    }

    /// Tag those of the draft's tokens whose shape settles it. The rest are [`UNTAGGED`], unless a joint
    /// model has left its tags there.
    #[inline]
    pub fn assign_by_shape(&self, is_joint: bool, Draft { marks, tokens, .. }: &mut Draft) {
        let Spans { starts, ends, tags } = tokens;
        let (marks, table) = (&*marks, self.by_shape);
        let spans = starts.iter().zip(&*ends).map(|(&start, &end)| start as usize..end as usize);
        let by_shape = spans.map(|span| table[marks.shape_of(span) as usize]);
        if is_joint {
            let settled = tags.iter_mut().zip(by_shape).filter(|&(_, tag)| tag != UNTAGGED);
            settled.for_each(|(own, tag)| *own = tag);
        } else {
            tags.clear();
            tags.extend(by_shape);
        }
    }
}

/// Add some of the draft's tokens to `lines`, without whitespace.
#[inline]
pub fn read_lines(
    known: &KnownWords,
    kernel: Kernel,
    text: &[u32],
    draft: &Draft,
    some: Range<usize>,
    lines: &mut Lines,
) {
    let Draft { marks, ids, tokens, .. } = draft;
    let (traits, mut tokens) = (marks.traits(), some.map(|index| (index, tokens.get(index))));
    with_ops!(kernel, |ops| while tokens.len() > 0 {
        let line = std::iter::from_fn(
            #[inline(always)]
            || loop {
                let (index, token) = tokens.next()?;
                if !traits[token.start].is_space() || marks.shape_of(token.clone()) != Shape::Space
                {
                    return Some((index, token));
                }
                if text[token].contains(&u32::from('\n')) {
                    return None;
                }
            },
        );
        known.read_line(ops, ids, line, lines);
    });
}
