//! What every text of a batch goes through.

use crate::segment::{Request, Segmenter};

#[derive(Clone, Copy)]
pub struct BatchTask<'a> {
    pub segmenter: &'a Segmenter,
    pub request: Request<'a>,
}
