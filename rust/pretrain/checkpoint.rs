//! Saving a run, and taking it up again.

use std::collections::HashMap;

use safetensors::tensor::TensorView;
use safetensors::{Dtype, SafeTensors};

use super::pretrainer::Pretrainer;
use crate::error::{Error, Result, ensure};

impl Pretrainer {
    /// What must be the same for a checkpoint to apply.
    fn identity(&self) -> String {
        serde_json::to_string(&(&self.settings, self.text.digest)).expect("settings are plain data")
    }

    pub fn checkpoint(&self) -> Vec<u8> {
        let floats = self.weights.iter().chain(&self.moments.mean).chain(&self.moments.square);
        let bytes: Vec<u8> = floats.flat_map(|value| value.to_le_bytes()).collect();
        let state = TensorView::new(Dtype::F32, vec![3, self.weights.len()], &bytes)
            .expect("the sizes agree");
        let metadata = HashMap::from([
            ("run".into(), self.identity()),
            ("steps".into(), self.steps.to_string()),
        ]);
        safetensors::serialize([("state", state)], Some(metadata)).expect("the header is small")
    }

    pub fn resume(&mut self, bytes: &[u8]) -> Result<()> {
        let damaged =
            || Error::Input("the checkpoint is damaged; delete it to start afresh".into());
        let (_, header) = SafeTensors::read_metadata(bytes).map_err(|_| damaged())?;
        let field = |name: &str| {
            header.metadata().as_ref().and_then(|fields| fields.get(name)).ok_or_else(damaged)
        };
        ensure!(
            *field("run")? == self.identity(),
            Input,
            "the checkpoint is of another text or other settings; delete it to start afresh"
        );
        let steps: u64 = field("steps")?.parse().map_err(|_| damaged())?;
        let state = SafeTensors::deserialize(bytes)
            .and_then(|all| all.tensor("state"))
            .map_err(|_| damaged())?;
        let floats = state.data().as_chunks().0.iter().map(|&bytes| f32::from_le_bytes(bytes));
        if floats.len() != 3 * self.weights.len() || !floats.clone().all(f32::is_finite) {
            return Err(damaged());
        }
        let slots =
            self.weights.iter_mut().chain(&mut self.moments.mean).chain(&mut self.moments.square);
        slots.zip(floats).for_each(|(slot, value)| *slot = value);
        self.steps = steps.min(self.total_steps());
        Ok(())
    }
}
