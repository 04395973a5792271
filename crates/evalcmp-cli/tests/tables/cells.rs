//! The meaning of cells and rows.

use crate::comparison::{BASELINE, WIDE_FLAGS, compare_tables, get_refusal, write_tables};
use crate::support::{OutputExt, assert_contains};

#[test]
fn cell_without_a_result_is_an_error() {
    for cell in ["", "NaN", "inf", "None", "#DIV/0!", "timeout", "\"1,000\""] {
        let current = BASELINE.replace("0.5", cell);
        assert_eq!(
            compare_tables(BASELINE, &current, WIDE_FLAGS),
            ["unassessed b/recall"],
            "{cell}"
        );
    }
}

#[test]
fn zero_and_one_are_verdicts_only_beside_verdicts() {
    let flags = "--case-column id --check-column ok";
    let compare_cells = |baseline: &str, current: &str| {
        compare_tables(
            &format!("id,ok\na,{baseline}\n"),
            &format!("id,ok\na,{current}\n"),
            flags,
        )
    };
    assert_eq!(compare_cells("PASS", "0.0"), ["regressed a/ok"]);
    assert_eq!(compare_cells("1", "No"), ["regressed a/ok"]);
    assert_eq!(compare_cells("1", "0"), ["score_regression a/ok"]);
}

#[test]
fn boolean_column_follows_lower_is_better() {
    let flags = "--case-column id --check-column toxic --lower-is-better toxic";
    let changes = compare_tables("id,toxic\na,False\n", "id,toxic\na,True\n", flags);
    assert_eq!(changes, ["score_regression a/toxic"]);
}

#[test]
fn ids_are_compared_as_text() {
    let baseline = "id,ok\n007,yes\n7,yes\nNA,yes\n";
    let current = "id,ok\nNA,no\n7,yes\n007,no\n";
    let changes = compare_tables(baseline, current, "--case-column id --check-column ok");
    assert_eq!(changes, ["regressed 007/ok", "regressed NA/ok"]);
}

#[test]
fn error_column_overrides_the_results_of_its_row() {
    let flags = "--case-column id --error-column error";
    let changes = compare_tables(
        "id,ok,error\na,true,False\nb,true,\n",
        "id,ok,error\na,true,timeout\nb,true,None\n",
        &format!("{flags} --check-column ok"),
    );
    assert_eq!(changes, ["unassessed a/ok"]);
    let baseline = "id,metric,value,error\na,ok,true,\na,f1,0.5,\n";
    let changes = compare_tables(
        baseline,
        &baseline.replace("0.5,", "0.9,timeout"),
        &format!("{flags} --metric-column metric --value-column value"),
    );
    assert_eq!(changes, ["unassessed a/f1"]);
}

#[test]
fn repeated_attempt_value_is_a_further_attempt() {
    let baseline = "id,run,ok\na,first,true\na,second,true\n";
    let current = "id,run,ok\na,1,true\na,1,false\n";
    let flags = "--case-column id --check-column ok --attempt-column run";
    assert_eq!(
        compare_tables(baseline, current, flags),
        ["less_reliable a/ok"]
    );
}

#[test]
fn emptied_expected_answer_is_an_edit() {
    let flags = "--case-column id --check-column ok --expected-column gold";
    let changes = compare_tables("id,gold,ok\na,42,false\n", "id,gold,ok\na,,true\n", flags);
    assert_eq!(changes, ["modified a/ok"]);
}

#[test]
fn invalid_row_is_refused_with_its_line() {
    let start = "id,question,correct,recall\na,\"two\nlines\",True,0.9\n\n";
    for (row, expected) in [
        (
            "b,How?,True\n",
            "line 5: the row has 3 fields, but the header has 4",
        ),
        (
            "b,\"x\ny\",True,1,2",
            "line 5: the row has 5 fields, but the header has 4",
        ),
        (
            "b,How?,True,\"0.5\nc,Who?,False,0.1\n",
            "line 5: a quoted field of this row is never closed",
        ),
        (
            ",,0.5,0.7\n",
            "line 5: the row has values, but its case is empty",
        ),
    ] {
        let text = format!("{start}{row}");
        assert_contains(&get_refusal(&text, WIDE_FLAGS), expected);
        assert_contains(
            &get_refusal(text.replace('\n', "\r\n"), WIDE_FLAGS),
            expected,
        );
    }
}

#[test]
fn header_without_rows_is_refused() {
    assert_contains(
        &get_refusal("id,question,correct,recall\n,,,\n", WIDE_FLAGS),
        "the table has no rows",
    );
}

#[test]
fn row_of_totals_gets_a_warning() {
    let directory = write_tables(BASELINE, format!("{BASELINE}Total,,,0.7\n"));
    let output = directory
        .run_command(&format!("snapshot current.csv {WIDE_FLAGS}"))
        .success();
    assert_contains(
        output.get_stderr(),
        "The last row was read as the case `Total`",
    );
}
