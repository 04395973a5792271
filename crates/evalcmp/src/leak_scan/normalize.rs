//! Normalization that makes a search ignore letter case and whitespace.

/// Text in lower case with single spaces between words.
pub(super) struct NormalizedText {
    pub(super) text: String,
    line_offsets: Vec<usize>,
}

impl NormalizedText {
    pub(super) fn new(original: &str) -> Self {
        let mut text = String::with_capacity(original.len());
        let mut line_offsets = Vec::new();
        for line in original.split('\n') {
            let line_offset = text.len();
            line_offsets.push(line_offset);
            for word in line.split_whitespace() {
                text.push_str(word);
                text.push(' ');
            }
            if line.is_ascii() {
                text[line_offset..].make_ascii_lowercase();
            } else {
                let mixed_case = text.split_off(line_offset);
                text.extend(mixed_case.chars().flat_map(char::to_lowercase));
            }
        }
        text.pop();
        Self { text, line_offsets }
    }

    /// Returns the line of the original text, starting at 1, that holds the byte at `offset` of `text`.
    pub(super) fn get_line_number(&self, offset: usize) -> usize {
        self.line_offsets.partition_point(|start| *start <= offset)
    }
}
