//! The chain rule, from tag scores back to the lookup tables.

use crate::kernel::{Aligned, Kernel, Matrix, copy_row};
use crate::model::Network;
use crate::model::network::{Activation, Inputs, Pass};

/// How much of the gradient each layer is given.
#[derive(Clone, Copy)]
pub struct Rates {
    pub embeddings: f32,
    pub hidden: f32,
    pub output: f32,
    pub transitions: f32,
}

impl Rates {
    pub const WHOLE: Self = Self { embeddings: 1.0, hidden: 1.0, output: 1.0, transitions: 1.0 };
}

/// The gradient of an objective with respect to each layer's values.
#[derive(Default)]
pub struct Backward {
    pub by_score: Vec<f32>,
    pub by_transition: Vec<f32>,
    by_unit: Aligned<f32>,
    by_window: Vec<f32>,
    /// Per position, where it moved to when the idle ones were dropped.
    moved: Vec<Option<u32>>,
    pairs: Vec<(u32, u32)>,
}

impl Backward {
    pub fn reset(&mut self, scores: usize, transitions: usize) {
        for (gradient, len) in
            [(&mut self.by_score, scores), (&mut self.by_transition, transitions)]
        {
            gradient.clear();
            gradient.resize(len, 0.0);
        }
    }

    /// Drop the positions that have no gradient. Under PSA that is every one tagged right,
    /// which is why its epochs are so much shorter.
    fn drop_idle(&mut self, network: &Network, inputs: &mut Inputs, pass: &mut Pass) {
        let shape = &network.shape;
        let (lookups, window) = (shape.lookups().len(), shape.inputs());
        let mut kept = 0;
        self.moved.clear();
        for position in 0..self.by_score.len() / shape.outputs {
            let row = &self.by_score[position * shape.outputs..][..shape.outputs];
            let busy = row.iter().fold(false, |busy, &slope| busy | (slope != 0.0));
            self.moved.push(busy.then_some(kept as u32));
            if busy && kept < position {
                copy_row(&mut self.by_score, shape.outputs, position, kept);
                copy_row(&mut pass.units, shape.hidden, position, kept);
                copy_row(&mut pass.windows, window, position, kept);
                copy_row(&mut inputs.rows, lookups, position, kept);
            }
            kept += usize::from(busy);
        }
        self.by_score.truncate(kept * shape.outputs);
        pass.windows.truncate(kept * window);
        inputs.rows.truncate(kept * lookups);
        self.pairs.clear();
        let pairs =
            inputs.matches.iter().filter_map(|&(at, row)| Some((row, self.moved[at as usize]?)));
        self.pairs.extend(pairs);
    }

    /// Carry `by_score` back through the network. `kept` is the factor by which dropout scaled
    /// the hidden units that it kept.
    pub fn propagate(
        &mut self,
        kernel: Kernel,
        network: &Network,
        inputs: &mut Inputs,
        pass: &mut Pass,
        kept: f32,
    ) {
        self.drop_idle(network, inputs, pass);
        let shape = &network.shape;
        let by_unit = self.by_unit.scratch(self.by_score.len() / shape.outputs * shape.hidden);
        by_unit.fill(0.0);
        let output = Matrix::new(&network.output, shape.hidden);
        kernel.multiply(by_unit, kept, Matrix::new(&self.by_score, shape.outputs), output);
        let units = by_unit.iter_mut().zip(pass.units.iter());
        match shape.activation {
            Activation::Relu => {
                units.for_each(|(slope, &unit)| *slope = if unit > 0.0 { *slope } else { 0.0 })
            }
            Activation::Sigmoid => {
                let share = 1.0 / kept;
                units.for_each(|(slope, &unit)| *slope *= unit * share * (1.0 - unit * share));
            }
        }
        self.by_window.clear();
        self.by_window.resize(pass.windows.len(), 0.0);
        let hidden = Matrix::new(&network.hidden, shape.hidden).transpose();
        kernel.multiply(&mut self.by_window, 1.0, Matrix::new(by_unit, shape.hidden), hidden);
    }

    /// Add the parameters' gradient to `target`: the network itself for equation 9, or a copy
    /// that collects it. Rows of the first table that `frozen` marks are left alone.
    pub fn add_to(
        &self,
        kernel: Kernel,
        target: &mut Network,
        rates: Rates,
        frozen: &[bool],
        inputs: &Inputs,
        pass: &Pass,
    ) {
        fn add(target: &mut [f32], rate: f32, slopes: &[f32]) {
            target.iter_mut().zip(slopes).for_each(|(weight, slope)| *weight += rate * slope);
        }
        let (hidden, outputs) = (target.shape.hidden, target.shape.outputs);
        let units = self.by_score.len() / outputs * hidden;
        if units == 0 {
            return;
        }
        let by_unit = &self.by_unit[..units];
        add(&mut target.transitions, rates.transitions, &self.by_transition);
        self.by_score
            .chunks_exact(outputs)
            .for_each(|row| add(&mut target.output_bias, rates.output, row));
        let by_score = Matrix::new(&self.by_score, outputs).transpose();
        kernel.multiply(
            &mut target.output,
            rates.output,
            by_score,
            Matrix::new(&pass.units[..units], hidden),
        );
        by_unit
            .chunks_exact(hidden)
            .for_each(|row| add(&mut target.hidden_bias, rates.hidden, row));
        let windows = Matrix::new(&pass.windows, target.shape.inputs()).transpose();
        kernel.multiply(&mut target.hidden, rates.hidden, windows, Matrix::new(by_unit, hidden));
        kernel.add_rows(&mut target.matches, rates.hidden, by_unit, hidden, &self.pairs);

        let mut slopes = &self.by_window[..];
        for (&row, table) in inputs.rows.iter().zip(target.shape.lookups().into_iter().cycle()) {
            let (row, dimension) = (usize::from(row), target.shape.tables[table].dimension);
            let own;
            (own, slopes) = slopes.split_at(dimension);
            if table > 0 || frozen.get(row) != Some(&true) {
                add(
                    &mut target.embeddings[table][row * dimension..][..dimension],
                    rates.embeddings,
                    own,
                );
            }
        }
    }
}
