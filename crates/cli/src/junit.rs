//! The JUnit report: a suite for each run, and a test for each expectation.

use crate::error::{Error, Result};
use crate::jobs::Outcome;
use quick_junit::{NonSuccessKind, Report, TestCase, TestCaseStatus, TestSuite};
use scruff::scene::{Check, Verdict};

pub fn report(outcomes: &[Outcome]) -> Result<Vec<u8>> {
    let (mut report, mut xml) = (Report::new("scruff"), Vec::new());
    report.add_test_suites(outcomes.iter().map(suite));
    report.serialize(&mut xml).map_err(|error| Error::Usage(format!("cannot make the JUnit report: {error}")))?;
    Ok(xml)
}

fn suite(outcome: &Outcome) -> TestSuite {
    let mut suite = TestSuite::new(outcome.label());
    let mut runs = TestCase::new("runs", TestCaseStatus::success());
    let checks = match &outcome.report {
        Ok(report) => {
            runs.set_time(report.step_time());
            suite.set_time(report.build_time() + report.step_time());
            report.checks()
        }
        Err(error) => {
            runs.status = fault(NonSuccessKind::Error, error.to_string());
            &[]
        }
    };
    for mut case in std::iter::once(runs).chain(checks.iter().enumerate().map(test)) {
        case.set_classname(outcome.label());
        suite.add_test_case(case);
    }
    suite
}

fn test((index, check): (usize, &Check)) -> TestCase {
    let status = match check.verdict() {
        Verdict::Held => TestCaseStatus::success(),
        Verdict::Skipped => TestCaseStatus::skipped(),
        _ => fault(NonSuccessKind::Failure, check.to_string()),
    };
    TestCase::new(format!("expect[{index}]: {}", check.name()), status)
}

fn fault(kind: NonSuccessKind, message: String) -> TestCaseStatus {
    let mut status = TestCaseStatus::non_success(kind);
    status.set_message(message.clone()).set_description(message);
    status
}
