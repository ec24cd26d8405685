//! A model as the crate's users hold it.

use std::path::Path;
use std::sync::Arc;

use super::predictor::Predictor;
use crate::error::Result;
use crate::kernel::Kernel;
use crate::model::StoredModel;

/// A model that is ready to run. Clones share it, and so can threads.
///
/// It uses the fastest instructions that the processor has, or those that the environment variable
/// `CWSRS_KERNEL` names.
#[derive(Clone)]
pub struct Model(pub(crate) Arc<Predictor>);

impl Model {
    /// The model of the Python package. Each call compiles it, so keep the result.
    #[cfg(feature = "bundled")]
    pub fn bundled() -> Result<Self> {
        Self::from_bytes(include_bytes!("../../python/cwsrs/data/bundled.safetensors"))
    }

    /// Read and check a file that `cwsrs train` wrote.
    ///
    /// ```
    /// let model = cwsrs::Model::read("tests/data/format-1/pos.safetensors")?;
    /// assert!(model.tags().contains(&"ns".to_owned()));
    /// assert!(cwsrs::Model::read("README.md").is_err());
    /// # Ok::<(), cwsrs::Error>(())
    /// ```
    pub fn read(path: impl AsRef<Path>) -> Result<Self> {
        Self::compile(StoredModel::read(path.as_ref())?, false)
    }

    /// As [`Self::read`], from the file's content.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        Self::compile(StoredModel::from_bytes(bytes)?, false)
    }

    /// Its parts of speech. A model that only segments has none.
    pub fn tags(&self) -> &[String] {
        &self.0.stored.labels
    }

    /// With `exact`, it scores characters with the f32 network, slowly.
    pub(crate) fn compile(stored: StoredModel, exact: bool) -> Result<Self> {
        Ok(Self(Arc::new(Predictor::new(stored, Kernel::chosen()?, exact))))
    }
}
