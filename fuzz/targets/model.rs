//! Any bytes are either refused or give a model that cuts and tags within bounds.

#![no_main]

use std::sync::Arc;

use cwsrs::infer::{Predictor, Segmenter, Tokens, Worker};
use cwsrs::kernel::Kernel;
use cwsrs::model::Model;
use cwsrs::text::code_points;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(model) = Model::from_bytes(bytes) else { return };
    let kernels = Kernel::available();
    let kernel =
        kernels[bytes.iter().map(|&byte| usize::from(byte)).sum::<usize>() % kernels.len()];
    let segmenter = Segmenter::new(Arc::new(Predictor::new(model, kernel)));
    let text = code_points("我们喜欢北京的图书馆，老师看300本书 a.com 𠮷😀");
    let (mut worker, mut tokens) = (Worker::default(), Tokens::default());
    segmenter.segment(&text, segmenter.require_tags().is_ok(), &mut worker, &mut tokens);
    assert!(tokens.ends.is_sorted_by(|a, b| a < b));
    assert_eq!(tokens.ends.last(), Some(&(text.len() as u32)));
    assert!(tokens.tags.iter().all(|&tag| usize::from(tag) < segmenter.tag_names.len()));
    segmenter.all_words(&text, &mut worker);
});
