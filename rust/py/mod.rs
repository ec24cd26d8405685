//! The extension module `cwsrs._core`: the only code that knows PyO3.

mod analyzer;
mod arrow;
mod batch;
mod buffers;
mod discovery;
mod engine;
mod errors;
mod explain;
mod host;
mod jieba;
mod keywords;
mod lists;
mod model;
#[cfg(feature = "train")]
mod pretrain;
mod stop_words;
mod stream;
mod strings;
#[cfg(feature = "train")]
mod train;
mod tuples;
mod words;

use pyo3::prelude::*;

#[pymodule(gil_used = false)]
fn _core(module: &Bound<PyModule>) -> PyResult<()> {
    module.add("__version__", env!("CARGO_PKG_VERSION"))?;
    module.add("Error", module.py().get_type::<errors::Error>())?;
    module.add("ModelError", module.py().get_type::<errors::ModelError>())?;
    module.add("GATE_ROWS", crate::model::gate::GATE_ROWS)?;
    module.add("MAX_USER_WORD", crate::segment::MAX_USER_WORD)?;
    module.add_class::<model::PyModel>()?;
    module.add_class::<engine::Engine>()?;
    module.add_class::<analyzer::PyAnalyzer>()?;
    module.add_class::<keywords::PyExtractor>()?;
    module.add_class::<discovery::PySample>()?;
    module.add_class::<stream::Decoder>()?;
    module.add_function(wrap_pyfunction!(analyzer::sentences, module)?)?;
    module.add_function(wrap_pyfunction!(explain::explain, module)?)?;
    module.add_function(wrap_pyfunction!(keywords::counted_words, module)?)?;
    module.add_function(wrap_pyfunction!(stop_words::stop_set, module)?)?;
    module.add_function(wrap_pyfunction!(jieba::folded, module)?)?;
    module.add_function(wrap_pyfunction!(jieba::listed_words, module)?)?;
    module.add_function(wrap_pyfunction!(jieba::pairs, module)?)?;
    #[cfg(feature = "train")]
    {
        module.add("MAX_CORPUS_WORD", crate::train::MAX_WORD)?;
        module.add_class::<train::PyTrainer>()?;
        module.add_class::<pretrain::PyPretrainer>()?;
        module.add_function(wrap_pyfunction!(train::preset, module)?)?;
    }
    Ok(())
}
