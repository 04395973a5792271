//! A harness that writes one record in the evalcmp format after each attempt.
//!
//!     cargo run -p evalcmp --example harness > current.jsonl

use evalcmp::Record;

/// The name, the question and the expected answer of each case.
const CASES: [(&str, &str, &str); 3] = [
    ("sum", "2 + 2", "4"),
    ("product", "3 * 4", "12"),
    ("quotient", "1 / 0", "undefined"),
];

/// The system under test.
fn evaluate_expression(expression: &str) -> Result<String, Box<dyn std::error::Error>> {
    let tokens: Vec<&str> = expression.split(' ').collect();
    let [left, operator, right] = tokens[..] else {
        return Err("expected two operands and an operator".into());
    };
    let left: i64 = left.parse()?;
    let right: i64 = right.parse()?;
    let result = match operator {
        "+" => left.checked_add(right),
        "*" => left.checked_mul(right),
        _ => left.checked_div(right),
    };
    Ok(result.ok_or("arithmetic error")?.to_string())
}

fn main() -> std::io::Result<()> {
    for (name, question, expected) in CASES {
        let mut record = Record::new(name, "exact");
        record.input = question.into();
        record.expected = expected.into();
        match evaluate_expression(question) {
            Ok(output) => {
                record = record.with_verdict(output == expected);
                record.output = output.into();
            }
            // Record the error. Dropping the case would raise the pass rate.
            Err(error) => record.error = error.to_string().into(),
        }
        record.write_to(std::io::stdout())?;
    }
    Ok(())
}
