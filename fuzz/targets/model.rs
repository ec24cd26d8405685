//! Any bytes are either refused or give a model that cuts, tags and finds names within bounds.

#![no_main]

use cwsrs::{Model, Segmenter};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(model) = Model::from_bytes(bytes) else { return };
    let text = "我们喜欢北京的图书馆，老师看300本书 a.com 𠮷😀李明在南京理工大学研究机器学习";
    let mut worker = Segmenter::new(&model).worker();
    assert_eq!(worker.cut(text).unwrap().map(|token| token.text()).collect::<String>(), text);
    if !model.tags().is_empty() {
        assert!(worker.tag(text).unwrap().all(|token| token.tag().is_some()));
    }
    assert!(worker.terms(text, true).unwrap().all(|term| !term.text().is_empty()));
    if let Ok(coarse) = Segmenter::new(&model).coarse() {
        let mut coarse = coarse.worker();
        assert_eq!(coarse.cut(text).unwrap().map(|token| token.text()).collect::<String>(), text);
        assert!(coarse.terms(text, true).unwrap().all(|term| !term.text().is_empty()));
        assert!(worker.entities(text).unwrap().all(|name| name.tag().is_some()));
    }
});
