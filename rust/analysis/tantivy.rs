//! A tokenizer for the search engine [Tantivy](https://docs.rs/tantivy).
//!
//! Tantivy turns each query into a phrase, and its snippets assume that neither the starts nor the
//! ends of tokens go backwards. So of an [`Analyzer`]'s terms the tokenizer gives those that are
//! the same in any context and hold no other: units and their pairs or, without n-grams, the
//! shortest words. A token's position is the number of units before it, so
//! [`Tokenizer::query_parser`] finds a phrase however it is spaced or punctuated between its words.
//!
//! ```
//! use cwsrs::tantivy::Tokenizer;
//! use tantivy::schema::{IndexRecordOption, Schema, TextFieldIndexing, TextOptions};
//! use tantivy::{Index, collector::Count, doc};
//!
//! let indexing = TextFieldIndexing::default()
//!     .set_tokenizer("cwsrs")
//!     .set_index_option(IndexRecordOption::WithFreqsAndPositions);
//! let mut schema = Schema::builder();
//! let body = schema.add_text_field("body", TextOptions::default().set_indexing_options(indexing));
//! let index = Index::create_in_ram(schema.build());
//!
//! let tokenizer = Tokenizer::new(cwsrs::Analyzer::new(cwsrs::Segmenter::bundled()?));
//! index.tokenizers().register("cwsrs", tokenizer.clone());
//! let mut writer = index.writer(15_000_000)?;
//! writer.add_document(doc!(body => "他買了一臺新電腦"))?;
//! writer.commit()?;
//!
//! let query = tokenizer.query_parser("cwsrs", &index, vec![body]).parse_query("新电脑")?;
//! assert_eq!(index.reader()?.searcher().search(&query, &Count)?, 1);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

use ::tantivy::Index;
use ::tantivy::query::QueryParser;
use ::tantivy::schema::{Field, FieldType};
use ::tantivy::tokenizer::{self, Token, TokenizerManager};

use super::analyzer::{Analyzer, Terms};

/// An analyzer as Tantivy's tokenizer.
///
/// # Panics
///
/// Where the analyzer would fail, as on a text of over 2²⁸ characters. A tokenizer cannot return an
/// error, and Tantivy's writer reports the panic as one.
#[derive(Clone)]
pub struct Tokenizer {
    analyzer: Analyzer,
    for_queries: bool,
    token: Token,
}

impl Tokenizer {
    /// The tokenizer to register with an index.
    pub fn new(analyzer: Analyzer) -> Self {
        Self { analyzer, for_queries: false, token: Token::default() }
    }

    /// As `QueryParser::for_index`, for an index that has this tokenizer under `name`. It asks for
    /// [fewer terms](Analyzer::query), so it is faster, 北京首都 finds 北京，首都, a phrase may end in
    /// a prefix, and a snippet for 北京 does not highlight the 北 of 北方. With n-grams, `for_index`
    /// finds only a phrase that stands as it was typed.
    pub fn query_parser(
        &self,
        name: &str,
        index: &Index,
        default_fields: Vec<Field>,
    ) -> QueryParser {
        let (schema, tokenizers) = (index.schema(), TokenizerManager::new());
        for (_, field) in schema.fields() {
            let indexing = match field.field_type() {
                FieldType::Str(options) => options.get_indexing_options(),
                FieldType::JsonObject(options) => options.get_text_indexing_options(),
                _ => None,
            };
            if let Some(other) = indexing.map(|indexing| indexing.tokenizer())
                && let Some(tokenizer) = index.tokenizers().get(other)
            {
                tokenizers.register(other, tokenizer);
            }
        }
        tokenizers.register(name, Self { for_queries: true, ..self.clone() });
        QueryParser::new(schema, default_fields, tokenizers)
    }
}

impl tokenizer::Tokenizer for Tokenizer {
    type TokenStream<'a> = TokenStream<'a>;

    fn token_stream<'a>(&'a mut self, text: &'a str) -> TokenStream<'a> {
        let every_ngram = self.analyzer.settings.ngrams && !self.for_queries;
        let terms = if every_ngram { self.analyzer.terms(text) } else { self.analyzer.query(text) };
        let terms = terms.unwrap_or_else(|error| panic!("cannot tokenize a text: {error}"));
        self.token.reset();
        let only_ngrams = self.analyzer.settings.ngrams;
        TokenStream { terms, only_ngrams, next: 0, position: 0, token: &mut self.token }
    }
}

/// The tokens of a text.
pub struct TokenStream<'a> {
    terms: Terms,
    only_ngrams: bool,
    /// The index of the next term, and of the first unit that ends after the latest one's start.
    next: usize,
    position: usize,
    token: &'a mut Token,
}

impl tokenizer::TokenStream for TokenStream<'_> {
    fn advance(&mut self) -> bool {
        while let Some(&term) = self.terms.analysis.terms.get(self.next) {
            let (span, units) = (term.span(), &self.terms.analysis.units);
            self.next += 1;
            self.position +=
                units[self.position..].iter().take_while(|u| u.span().end <= span.start).count();
            let units = &units[self.position..];
            let own = &units[..units.iter().take_while(|u| u.span().start < span.end).count()];
            let is_spaced = term.characters().len() < span.len();
            let is_ngram = match *own {
                [unit] => unit.span() == span,
                [first, last] => first.up_to(last) == span && (first.pairs_with(last) || is_spaced),
                _ => false,
            };
            if is_ngram || !self.only_ngrams {
                let term = self.terms.at(term);
                term.text.clone_into(&mut self.token.text);
                (self.token.offset_from, self.token.offset_to) =
                    (term.byte_range.start, term.byte_range.end);
                (self.token.position, self.token.position_length) =
                    (self.position, own.len().max(1));
                return true;
            }
        }
        false
    }

    fn token(&self) -> &Token {
        self.token
    }

    fn token_mut(&mut self) -> &mut Token {
        self.token
    }
}

#[cfg(all(test, feature = "bundled"))]
mod tests {
    use ::tantivy::collector::DocSetCollector;
    use ::tantivy::doc;
    use ::tantivy::query::Query;
    use ::tantivy::schema::{IndexRecordOption, STRING, Schema, TextFieldIndexing, TextOptions};
    use ::tantivy::snippet::SnippetGenerator;

    use super::*;
    use crate::Segmenter;

    const TEXTS: [&str; 5] = [
        "中华人民共和国的首都是北京，在北方。",
        "他在上\u{200B}海買了電\n腦和KD-R450濾芯",
        "北方的人民，中华的 Hello  world",
        "world hello 👍🏽",
        "天津，港口的 Mate 60 有 Wi-Fi 6，计划",
    ];

    struct TestIndex {
        index: Index,
        body: Field,
        parsers: [QueryParser; 2],
    }

    impl TestIndex {
        fn new(ngrams: bool) -> Self {
            let indexing = TextFieldIndexing::default()
                .set_tokenizer("zh")
                .set_index_option(IndexRecordOption::WithFreqsAndPositions);
            let mut schema = Schema::builder();
            let body = schema
                .add_text_field("body", TextOptions::default().set_indexing_options(indexing));
            let id = schema.add_text_field("id", STRING);
            let index = Index::create_in_ram(schema.build());
            let tokenizer =
                Tokenizer::new(Analyzer::new(Segmenter::bundled().unwrap()).with_ngrams(ngrams));
            index.tokenizers().register("zh", tokenizer.clone());
            let mut writer = index.writer_with_num_threads(1, 15_000_000).unwrap();
            for (number, text) in TEXTS.into_iter().enumerate() {
                writer.add_document(doc!(body => text, id => format!("N{number}"))).unwrap();
            }
            writer.commit().unwrap();
            let parsers = [
                tokenizer.query_parser("zh", &index, vec![body]),
                QueryParser::for_index(&index, vec![body]),
            ];
            Self { index, body, parsers }
        }

        fn queries(&self, query: &str) -> [Box<dyn Query>; 2] {
            self.parsers.each_ref().map(|parser| parser.parse_query(query).unwrap())
        }

        /// The documents that each parser's query finds.
        fn find(&self, query: &str) -> [Vec<u32>; 2] {
            let searcher = self.index.reader().unwrap().searcher();
            self.queries(query).map(|query| {
                let found = searcher.search(&query, &DocSetCollector).unwrap();
                let mut found: Vec<_> = found.iter().map(|address| address.doc_id).collect();
                found.sort_unstable();
                found
            })
        }

        fn highlight(&self, query: &dyn Query, text: &str, bytes: usize) -> String {
            let searcher = self.index.reader().unwrap().searcher();
            let mut generator = SnippetGenerator::create(&searcher, query, self.body).unwrap();
            generator.set_max_num_chars(bytes);
            generator.snippet(text).to_html()
        }
    }

    #[test]
    fn a_phrase_is_found_only_where_it_stands() {
        for engine in [true, false].map(TestIndex::new) {
            let cases: [(&str, &[u32]); 7] = [
                ("中华人民", &[0]),
                ("人民", &[0, 2]),
                ("\"北京 首都\"", &[]),
                ("\"上海买了电脑\"", &[1]),
                ("\"r450滤芯\"", &[1]),
                ("\"hello world\"", &[2]),
                ("+北方 +id:N2", &[2]),
            ];
            for (query, found) in cases {
                assert_eq!(engine.find(query), [found; 2], "{query}");
            }
        }
    }

    #[test]
    fn the_query_parser_finds_what_people_type() {
        let engine = TestIndex::new(true);
        for query in
            ["天津港口", "\"天津 港口\"", "\"天津 港\"*", "\"的 mat\"*", "mate60", "wifi", "計畫"]
        {
            assert_eq!(engine.find(query)[0], [4], "{query}");
        }
        assert!(
            engine.highlight(&*engine.queries("wifi")[0], TEXTS[4], 150).contains("<b>Wi-Fi</b>")
        );
    }

    #[test]
    fn with_ngrams_every_string_of_a_document_is_found() {
        let (engine, characters) = (TestIndex::new(true), TEXTS[0].chars().collect::<Vec<_>>());
        for string in (2..8).flat_map(|len| characters.windows(len)).map(String::from_iter) {
            assert!(
                engine.find(&format!("\"{string}\"")).iter().all(|found| found.contains(&0)),
                "{string}"
            );
        }
    }

    #[test]
    fn snippets_highlight_the_original_text() {
        for engine in [true, false].map(TestIndex::new) {
            let highlight = |query, text| engine.highlight(&*engine.queries(query)[0], text, 150);
            assert_eq!(highlight("北京", TEXTS[0]), "中华人民共和国的首都是<b>北京</b>，在北方");
            assert_eq!(
                highlight("上海 电脑", TEXTS[1]),
                "他在<b>上\u{200B}海</b>買了<b>電\n腦</b>和KD-R450濾芯"
            );
            // Tantivy would panic if a snippet ended inside a highlighted token.
            for (query, bytes) in
                engine.queries("中华人民共和国").iter().flat_map(|q| (3..40).map(move |n| (q, n)))
            {
                assert!(engine.highlight(&**query, TEXTS[0], bytes).contains("<b>"));
            }
        }
    }
}
