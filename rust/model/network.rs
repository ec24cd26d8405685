//! The window network in f32: its parameters and its forward pass (equations 1 to 5).

use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::error::{Result, ensure};
use crate::kernel::{Aligned, Kernel, MAX_WINDOW, Matrix};
use crate::lattice::{B, E, I, S};

pub const MAX_DIMENSION: usize = 1024;
pub const MAX_HIDDEN: usize = 2048;
pub const MAX_ROWS: usize = 1 << 16;
const MAX_TABLES: usize = 72;
/// Larger weights are taken for damage or divergence. This keeps every sum finite in f32.
const MAX_WEIGHT: f32 = 1e6;

/// The function of the hidden units.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Activation {
    /// `max(0, x)`.
    Relu,
    /// Equation 5.
    Sigmoid,
}

/// A lookup table, and the window over which it is read.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Table {
    pub rows: usize,
    pub dimension: usize,
    pub window: usize,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct NetworkShape {
    pub tables: Vec<Table>,
    /// Rows that lexicon matches add straight to the hidden layer.
    pub match_rows: usize,
    pub hidden: usize,
    pub activation: Activation,
    pub outputs: usize,
    pub transitions: usize,
}

impl NetworkShape {
    /// The length of the concatenated window of equation 3.
    pub fn inputs(&self) -> usize {
        self.tables.iter().map(|table| table.window * table.dimension).sum()
    }

    /// The same shape with tables of so many rows, where those are more.
    pub fn with_rows(&self, rows: impl Iterator<Item = usize>) -> Self {
        let grown = self
            .tables
            .iter()
            .zip(rows)
            .map(|(&table, rows)| Table { rows: rows.max(table.rows), ..table });
        Self { tables: grown.collect(), ..self.clone() }
    }

    /// The table of each lookup that a position makes, in order.
    pub fn lookups(&self) -> Vec<usize> {
        let each = |(index, table): (usize, &Table)| std::iter::repeat_n(index, table.window);
        self.tables.iter().enumerate().flat_map(each).collect()
    }

    /// The name and dimensions of each block of parameters, in the order of [`Network::blocks`].
    pub fn blocks(&self) -> Vec<(String, Vec<usize>)> {
        let tables = self.tables.iter().enumerate();
        let tables =
            tables.map(|(i, table)| (format!("embeddings.{i}"), vec![table.rows, table.dimension]));
        let layers = [
            ("hidden", vec![self.inputs(), self.hidden]),
            ("matches", vec![self.match_rows, self.hidden]),
            ("hidden_bias", vec![self.hidden]),
            ("output", vec![self.outputs, self.hidden]),
            ("output_bias", vec![self.outputs]),
            ("transitions", vec![self.transitions]),
        ];
        tables.chain(layers.map(|(name, size)| (name.to_owned(), size))).collect()
    }

    pub fn validate(&self) -> Result<()> {
        ensure!(
            (1..=MAX_TABLES).contains(&self.tables.len()),
            Model,
            "a network has 1 to {MAX_TABLES} tables"
        );
        for table in &self.tables {
            ensure!(
                table.window % 2 == 1 && table.window <= MAX_WINDOW,
                Model,
                "window must be an odd number up to {MAX_WINDOW}"
            );
            ensure!(
                (1..=MAX_DIMENSION).contains(&table.dimension),
                Model,
                "dimension must be from 1 to {MAX_DIMENSION}"
            );
            ensure!(
                (1..=MAX_ROWS).contains(&table.rows),
                Model,
                "a table has 1 to {MAX_ROWS} rows"
            );
        }
        ensure!(
            (1..=MAX_HIDDEN).contains(&self.hidden),
            Model,
            "hidden must be from 1 to {MAX_HIDDEN}"
        );
        Ok(())
    }
}

#[derive(Clone)]
pub struct Network {
    pub shape: NetworkShape,
    pub embeddings: Vec<Aligned<f32>>,
    pub hidden: Aligned<f32>,
    pub matches: Aligned<f32>,
    pub hidden_bias: Aligned<f32>,
    pub output: Aligned<f32>,
    pub output_bias: Aligned<f32>,
    /// Laid out as [`crate::lattice::TagSet`] says.
    pub transitions: Aligned<f32>,
}

/// What the network reads at some positions.
#[derive(Default)]
pub struct Inputs {
    /// Per position, the row for each of [`NetworkShape::lookups`].
    pub rows: Vec<u16>,
    /// Pairs of a position and a row of [`Network::matches`].
    pub matches: Vec<(u32, u32)>,
}

impl Inputs {
    /// Give `count` positions from `first` the rows from `row`, leaving out those not `within`.
    #[inline]
    pub fn add_match(&mut self, first: isize, count: usize, row: usize, within: Range<usize>) {
        let end = (first + count as isize).min(within.end as isize);
        let pair = |at: isize| (at as u32, (row + (at - first) as usize) as u32);
        self.matches.extend((first.max(within.start as isize)..end).map(pair));
    }
}

/// The values of each layer, position after position.
#[derive(Default)]
pub struct Pass {
    pub windows: Vec<f32>,
    pub units: Aligned<f32>,
    pub scores: Vec<f32>,
}

impl Network {
    /// Take each block of parameters from `block`, which is given its name and dimensions.
    pub fn build(
        shape: NetworkShape,
        mut block: impl FnMut(&str, &[usize]) -> Result<Aligned<f32>>,
    ) -> Result<Self> {
        shape.validate()?;
        let blocks = shape.blocks().into_iter().map(|(name, size)| block(&name, &size));
        let mut embeddings = blocks.collect::<Result<Vec<_>>>()?;
        let mut layers = embeddings.split_off(shape.tables.len()).into_iter();
        let [hidden, matches, hidden_bias, output, output_bias, transitions] =
            std::array::from_fn(|_| layers.next().unwrap_or_default());
        Ok(Self {
            shape,
            embeddings,
            hidden,
            matches,
            hidden_bias,
            output,
            output_bias,
            transitions,
        })
    }

    pub fn zeros(shape: NetworkShape) -> Result<Self> {
        Self::build(shape, |_, size| Ok(Aligned::zeros(size.iter().product())))
    }

    pub fn blocks(&self) -> impl Iterator<Item = &[f32]> {
        let layers = [
            &self.hidden,
            &self.matches,
            &self.hidden_bias,
            &self.output,
            &self.output_bias,
            &self.transitions,
        ];
        self.embeddings.iter().chain(layers).map(|block| &block[..])
    }

    pub fn blocks_mut(&mut self) -> impl Iterator<Item = &mut [f32]> {
        let layers = [
            &mut self.hidden,
            &mut self.matches,
            &mut self.hidden_bias,
            &mut self.output,
            &mut self.output_bias,
            &mut self.transitions,
        ];
        self.embeddings.iter_mut().chain(layers).map(|block| &mut block[..])
    }

    /// Whether the scores of the four tags are a score for starting a word plus one for ending it,
    /// with no transitions. A path's score is then a sum over its cuts, and each gap is decided alone.
    pub fn scores_only_gaps(&self) -> bool {
        let rows: Vec<_> = self.output.chunks(self.shape.hidden).collect();
        let adds_up = |at: usize| rows[I][at] == 0.0 && rows[S][at] == rows[B][at] + rows[E][at];
        self.shape.outputs == 4
            && (0..self.shape.hidden).all(adds_up)
            && self.output_bias[I] == 0.0
            && self.output_bias[S] == self.output_bias[B] + self.output_bias[E]
            && self.transitions.iter().all(|&score| score == 0.0)
    }

    /// Make [`Self::scores_only_gaps`] true, keeping the margins of B and of E over I.
    pub fn keep_only_gap_scores(&mut self) {
        for values in [&mut self.output, &mut self.output_bias] {
            let width = values.len() / 4;
            for at in 0..width {
                let [begin, end] =
                    [B, E].map(|tag| values[tag * width + at] - values[I * width + at]);
                for (tag, value) in [(I, 0.0), (B, begin), (E, end), (S, begin + end)] {
                    values[tag * width + at] = value;
                }
            }
        }
        self.transitions.fill(0.0);
    }

    pub fn parameters(&self) -> usize {
        self.blocks().map(<[f32]>::len).sum()
    }

    pub fn validate(&self) -> Result<()> {
        let sound =
            |block: &[f32]| block.iter().fold(true, |sound, w| sound & (w.abs() <= MAX_WEIGHT));
        ensure!(
            self.blocks().all(sound),
            Model,
            "a weight is not a number, or is beyond {MAX_WEIGHT}"
        );
        Ok(())
    }

    /// Equation 4 at every position of `inputs`.
    pub fn forward(&self, kernel: Kernel, inputs: &Inputs, pass: &mut Pass) {
        self.activate(kernel, inputs, pass);
        self.score(kernel, pass);
    }

    /// The layers up to the hidden one.
    pub fn activate(&self, kernel: Kernel, inputs: &Inputs, pass: &mut Pass) {
        let (shape, lookups) = (&self.shape, self.shape.lookups());
        pass.windows.clear();
        for (&row, &table) in inputs.rows.iter().zip(lookups.iter().cycle()) {
            let dimension = shape.tables[table].dimension;
            pass.windows.extend_from_slice(
                &self.embeddings[table][usize::from(row) * dimension..][..dimension],
            );
        }
        let units = pass.units.scratch(inputs.rows.len() / lookups.len() * shape.hidden);
        units.chunks_exact_mut(shape.hidden).for_each(|own| own.copy_from_slice(&self.hidden_bias));
        kernel.multiply(
            units,
            1.0,
            Matrix::new(&pass.windows, shape.inputs()),
            Matrix::new(&self.hidden, shape.hidden),
        );
        kernel.add_rows(units, 1.0, &self.matches, shape.hidden, &inputs.matches);
        match shape.activation {
            Activation::Relu => {
                units.iter_mut().for_each(|unit| *unit = if *unit < 0.0 { 0.0 } else { *unit })
            }
            Activation::Sigmoid => kernel.sigmoid(units),
        }
    }

    /// The output layer, from the hidden units in `pass`.
    pub fn score(&self, kernel: Kernel, pass: &mut Pass) {
        let (hidden, positions) = (self.shape.hidden, pass.windows.len() / self.shape.inputs());
        pass.scores.clear();
        (0..positions).for_each(|_| pass.scores.extend_from_slice(&self.output_bias));
        let units = Matrix::new(&pass.units[..positions * hidden], hidden);
        kernel.multiply(
            &mut pass.scores,
            1.0,
            units,
            Matrix::new(&self.output, hidden).transpose(),
        );
    }
}
