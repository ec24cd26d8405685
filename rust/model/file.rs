//! The model file: safetensors, with one JSON header in its metadata. See docs/model-format.md.

use std::collections::HashMap;
use std::fs::File;
use std::io::Read;
use std::path::Path;

use safetensors::tensor::TensorView;
use safetensors::{Dtype, SafeTensors};
use serde::{Deserialize, Serialize};

use super::gate::GateWeights;
use super::names::StoredNames;
use super::network::{Network, NetworkShape};
use super::stored::{FORMAT_VERSION, StoredModel};
use super::tagger::StoredTagger;
use super::threads::side_by_side;
use crate::error::{Error, Result, ensure};
use crate::kernel::{Aligned, prefer_huge_pages};
use crate::lexicon::{LONGEST, Lexicon, LexiconSource, Phrases, SortedStrings};
use crate::text::Vocabulary;

const MAX_FILE_BYTES: u64 = 1 << 30;
const MAX_HEADER_BYTES: u64 = 1 << 20;
/// A single key, because several would be written in a random order.
const KEY: &str = "cwsrs";

#[derive(Serialize, Deserialize)]
struct Header {
    format_version: u64,
    labels: Vec<String>,
    sources: Vec<LexiconSource>,
    network: NetworkShape,
    tagger: Option<TaggerHeader>,
    /// From version 2.
    names: Option<NetworkShape>,
    settings: serde_json::Value,
}

#[derive(Serialize, Deserialize)]
struct TaggerHeader {
    network: NetworkShape,
    sources: Vec<usize>,
}

trait Element: Copy + Default {
    const DTYPE: Dtype;
    fn to_bytes(values: &[Self]) -> Vec<u8>;
    fn from_bytes(bytes: &[u8], values: &mut [Self]);
}

macro_rules! element {
    ($($type:ty => $dtype:ident),*) => {$(
        impl Element for $type {
            const DTYPE: Dtype = Dtype::$dtype;

            fn to_bytes(values: &[Self]) -> Vec<u8> {
                values.iter().flat_map(|value| value.to_le_bytes()).collect()
            }

            fn from_bytes(bytes: &[u8], values: &mut [Self]) {
                for (value, bytes) in values.iter_mut().zip(bytes.as_chunks().0) {
                    *value = Self::from_le_bytes(*bytes);
                }
            }
        }
    )*};
}
element!(i8 => I8, u16 => U16, u32 => U32, u64 => U64, f32 => F32);

#[derive(Default)]
struct TensorWriter(Vec<(String, Dtype, Vec<usize>, Vec<u8>)>);

impl TensorWriter {
    fn list<T: Element>(&mut self, name: &str, values: &[T]) {
        self.0.push((name.to_owned(), T::DTYPE, vec![values.len()], T::to_bytes(values)));
    }

    fn network(&mut self, prefix: &str, network: &Network) {
        for ((name, size), values) in network.shape.blocks().into_iter().zip(network.blocks()) {
            self.0.push((format!("{prefix}.{name}"), Dtype::F32, size, f32::to_bytes(values)));
        }
    }
}

struct TensorReader<'a>(SafeTensors<'a>);

impl<'a> TensorReader<'a> {
    fn tensor<T: Element>(&self, name: &str) -> Result<TensorView<'a>> {
        let tensor =
            self.0.tensor(name).map_err(|_| Error::Model(format!("tensor {name} is missing")))?;
        ensure!(tensor.dtype() == T::DTYPE, Model, "tensor {name} is not {:?}", T::DTYPE);
        Ok(tensor)
    }

    fn list<T: Element>(&self, name: &str) -> Result<Vec<T>> {
        let tensor = self.tensor::<T>(name)?;
        ensure!(tensor.shape().len() == 1, Model, "tensor {name} is not a list");
        let mut values = vec![T::default(); tensor.data().len() / size_of::<T>()];
        prefer_huge_pages(&mut values);
        T::from_bytes(tensor.data(), &mut values);
        Ok(values)
    }

    fn network(&self, prefix: &str, shape: NetworkShape) -> Result<Network> {
        Network::build(shape, |name, size| {
            let tensor = self.tensor::<f32>(&format!("{prefix}.{name}"))?;
            let found = tensor.shape();
            ensure!(
                found == size,
                Model,
                "tensor {prefix}.{name} has shape {found:?}, not {size:?}"
            );
            let mut values = Aligned::zeros(tensor.data().len() / 4);
            f32::from_bytes(tensor.data(), &mut values);
            Ok(values)
        })
    }

    fn vocabulary(&self) -> Result<Vocabulary> {
        let folds = self.list::<u32>("folds")?;
        ensure!(folds.len() % 2 == 0, Model, "tensor folds does not hold pairs");
        Vocabulary::new(self.list("characters")?, folds.as_chunks().0.to_vec())
            .map_err(|error| Error::Model(error.to_string()))
    }

    fn lexicon(&self, sources: &[LexiconSource]) -> Result<Lexicon> {
        let mut by_length: [SortedStrings; LONGEST] = Default::default();
        for (strings, len) in by_length.iter_mut().zip(1..) {
            let list = |name| self.list(&format!("lexicon.{len}.{name}"));
            *strings = SortedStrings {
                ids: list("strings")?,
                classes: list("classes")?,
                values: list("values")?,
            };
        }
        Ok(Lexicon { sources: sources.to_vec(), by_length })
    }

    fn tagger(&self, header: &TaggerHeader, format_version: u64) -> Result<StoredTagger> {
        Ok(StoredTagger {
            network: self.network("tagger", header.network.clone())?,
            characters: self.list("tagger.characters")?,
            words: self.list("tagger.words")?,
            rows: self.list("tagger.rows")?,
            tags: self.list("tagger.tags")?,
            rare_rows: self.list("tagger.rare_rows")?,
            tag_sets: match format_version {
                1 => Vec::new(),
                _ => self.list("tagger.tag_sets")?.as_chunks().0.to_vec(),
            },
            sources: header.sources.clone(),
        })
    }

    fn gate(&self) -> Result<Box<GateWeights>> {
        let rows = self.list("names.gate")?.as_chunks().0.to_vec();
        rows.try_into().map_err(|_| Error::Model("tensor names.gate has the wrong size".into()))
    }

    fn names(&self, shape: NetworkShape) -> Result<StoredNames> {
        Ok(StoredNames {
            network: self.network("names", shape)?,
            phrases: Phrases(self.list("names.phrases")?),
            plain_rows: self.list("names.plain_rows")?,
            function_rows: self.list("names.function_rows")?,
            gate: self.0.tensor("names.gate").is_ok().then(|| self.gate()).transpose()?,
        })
    }

    fn all_but_names(&self, header: &Header) -> Result<StoredModel> {
        let tagger = |tagger| self.tagger(tagger, header.format_version);
        Ok(StoredModel {
            vocabulary: self.vocabulary()?,
            lexicon: self.lexicon(&header.sources)?,
            network: self.network("network", header.network.clone())?,
            labels: header.labels.clone(),
            tagger: header.tagger.as_ref().map(tagger).transpose()?,
            names: None,
            format_version: header.format_version,
            settings: header.settings.clone(),
        })
    }
}

fn check_size(bytes: u64) -> Result<()> {
    ensure!(bytes <= MAX_FILE_BYTES, Model, "the model is over the limit of 1 GiB");
    Ok(())
}

fn read_header(bytes: &[u8]) -> Result<Header> {
    let declared = bytes.first_chunk().map(|length| u64::from_le_bytes(*length));
    ensure!(bytes.get(8) == Some(&b'{'), Model, "not a cwsrs model: it is not a safetensors file");
    ensure!(
        declared <= Some(MAX_HEADER_BYTES),
        Model,
        "not a cwsrs model: its header is over the limit of 1 MiB"
    );
    let (_, metadata) = SafeTensors::read_metadata(bytes)
        .map_err(|error| Error::Model(format!("the model is truncated or damaged ({error})")))?;
    let Some(text) = metadata.metadata().as_ref().and_then(|metadata| metadata.get(KEY)) else {
        return Err(Error::Model(
            "not a cwsrs model: a safetensors file of another program".into(),
        ));
    };
    let damaged = |error| Error::Model(format!("the model's header is damaged ({error})"));
    let header: serde_json::Value = serde_json::from_str(text).map_err(damaged)?;
    let version = &header["format_version"];
    ensure!(
        version.as_u64().is_some_and(|version| (1..=FORMAT_VERSION).contains(&version)),
        Model,
        "the model has format version {version}, and this cwsrs reads up to {FORMAT_VERSION}; upgrade cwsrs"
    );
    serde_json::from_value(header).map_err(damaged)
}

impl StoredModel {
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        let mut writer = TensorWriter::default();
        writer.list("characters", self.vocabulary.characters());
        writer.list("folds", self.vocabulary.folds().as_flattened());
        for (strings, len) in self.lexicon.by_length.iter().zip(1..) {
            writer.list(&format!("lexicon.{len}.strings"), &strings.ids);
            writer.list(&format!("lexicon.{len}.classes"), &strings.classes);
            writer.list(&format!("lexicon.{len}.values"), &strings.values);
        }
        writer.network("network", &self.network);
        if let Some(tagger) = &self.tagger {
            writer.network("tagger", &tagger.network);
            writer.list("tagger.characters", &tagger.characters);
            writer.list("tagger.words", &tagger.words);
            writer.list("tagger.rows", &tagger.rows);
            writer.list("tagger.tags", &tagger.tags);
            writer.list("tagger.rare_rows", &tagger.rare_rows);
            writer.list("tagger.tag_sets", tagger.tag_sets.as_flattened());
        }
        if let Some(names) = &self.names {
            writer.network("names", &names.network);
            writer.list("names.phrases", &names.phrases.0);
            writer.list("names.plain_rows", &names.plain_rows);
            writer.list("names.function_rows", &names.function_rows);
            names.gate.iter().for_each(|gate| writer.list("names.gate", gate.as_flattened()));
        }
        let header = Header {
            format_version: FORMAT_VERSION,
            labels: self.labels.clone(),
            sources: self.lexicon.sources.clone(),
            network: self.network.shape.clone(),
            tagger: self.tagger.as_ref().map(|tagger| TaggerHeader {
                network: tagger.network.shape.clone(),
                sources: tagger.sources.clone(),
            }),
            names: self.names.as_ref().map(|names| names.network.shape.clone()),
            settings: self.settings.clone(),
        };
        let header = serde_json::to_string(&header).expect("the header is plain data");
        let tensors = writer.0.iter().map(|(name, dtype, size, bytes)| {
            (name, TensorView::new(*dtype, size.clone(), bytes).expect("the sizes agree"))
        });
        let bytes =
            safetensors::serialize(tensors, Some(HashMap::from([(KEY.to_owned(), header)])))
                .map_err(|error| Error::Model(error.to_string()))?;
        check_size(bytes.len() as u64)?;
        Ok(bytes)
    }

    /// The file at `path`, if it may be a model.
    pub fn open(path: &Path) -> Result<File> {
        let file = File::open(path)?;
        let facts = file.metadata()?;
        ensure!(facts.is_file(), Model, "not a cwsrs model: it is not a plain file");
        check_size(facts.len())?;
        Ok(file)
    }

    pub fn read(path: &Path) -> Result<Self> {
        let mut file = Self::open(path)?;
        let mut bytes = Aligned::on_huge_pages(file.metadata()?.len() as usize);
        file.read_exact(&mut bytes)?;
        Self::from_bytes(&bytes)
    }

    /// Read and check a model. Nothing is allocated for a size that the bytes do not back.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        check_size(bytes.len() as u64)?;
        let header = read_header(bytes)?;
        let tensors =
            SafeTensors::deserialize(bytes).map_err(|error| Error::Model(error.to_string()))?;
        let reader = TensorReader(tensors);

        // The name finder is nearly half of the bundled model's bytes. This takes 6% off the start.
        let (model, names) = side_by_side(
            || reader.all_but_names(&header),
            || header.names.clone().map(|shape| reader.names(shape)).transpose(),
        );
        let mut model = model?;
        model.names = names?;
        model.validate()?;
        Ok(model)
    }
}
