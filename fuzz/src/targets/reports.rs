//! The detector's tests and reports, on whatever its readers of hex and of records accept.

use std::num::NonZero;

use gavial_detect::{Detector, Error};
use gavial_testkit::{Rng, Value, hex};

use super::samples::detector;
use crate::{Input, text};

const HEX: u8 = 0;
const RECORDS: u8 = 1;

pub fn seeds() -> Vec<Vec<u8>> {
    let mut rng = Rng::new("samples");
    let mut seeds = Vec::new();
    for len in [1_u32, 32, 33, 64, 768, 1088, 1184, 1216, 1541, 1573, 17_000] {
        seeds.push([vec![HEX, 0, 0], hex(rng.vec(len.min(99) as usize)).into()].concat());
        seeds.push([&[RECORDS, 0, 0], &(len - 1).to_le_bytes()[..], &[8]].concat());
    }
    seeds
}

pub fn check(mut input: Input<'_>) {
    let form = input.byte() % 2;
    let detector = detector(&mut input);
    if form == RECORDS {
        return records(input, detector);
    }
    text::read(input.rest(), |file| {
        let mut detector = detector();
        detector.read_hex(file).map(|()| report(detector))
    });
}

/// Random records with the input's pattern of fixed bits give one report, as bytes or as hex.
fn records(mut input: Input<'_>, detector: impl Fn() -> Detector) {
    let (record_len, count) = (1 + input.below(20_000), input.below(256));
    let mut records = Rng::new("records").vec(record_len * count.min(20_000 / record_len));
    for record in records.chunks_mut(record_len) {
        for (byte, [clear, flip]) in record.iter_mut().zip(input.rest().as_chunks().0) {
            *byte = *byte & !clear ^ flip;
        }
    }
    let lines = Vec::from_iter(records.chunks(record_len).map(hex)).join("\n");
    let (mut binary, mut text) = (detector(), detector());
    let as_binary = binary.read_records(&records[..], NonZero::new(record_len as u64).unwrap());
    if let Err(Error::Container(_)) = as_binary {
        return;
    }
    assert_eq!(as_binary.is_ok(), text.read_hex(lines.as_bytes()).is_ok());
    assert_eq!(report(binary), report(text));
}

/// Finishes in every form, and returns the JSON.
fn report(detector: Detector) -> Value {
    let report = detector.finish();
    assert!(report.outcomes().all(|outcome| (0.0..=1.0).contains(&outcome.p_value())));
    for page in [report.to_string(), report.to_html("samples")] {
        assert!(!page.contains("NaN"), "{page}");
    }
    serde_json::from_str(&report.to_json()).unwrap()
}
