//! The detector's reader of hex. Its tests take milliseconds, so they have a target of their own.

use gavial_detect::Detector;

use crate::{Input, text};

pub fn seeds() -> Vec<Vec<u8>> {
    vec![b"\0\0# two\n0x17:03:03 5F0a\r\n\n1703 03e2".to_vec()]
}

pub fn check(mut input: Input<'_>) {
    let detector = detector(&mut input);
    let count = text::read(input.rest(), |file| {
        let mut detector = detector();
        detector.read_hex(file).map(|()| format!("{detector:?}"))
    });
    if let (Some(count), Ok(text)) = (count, str::from_utf8(input.rest())) {
        let has_digits =
            |line: &&str| line.chars().take_while(|&c| c != '#').any(|c| c.is_ascii_hexdigit());
        let lines = text.split(['\r', '\n']).filter(has_digits).count();
        assert!(count.contains(&format!("samples: {lines},")), "{count}, not {lines}");
    }
}

/// Makes detectors for the field that the input chooses.
pub fn detector(input: &mut Input<'_>) -> impl Fn() -> Detector + use<> {
    let (offset, len) = (input.byte().into(), input.byte().into());
    move || Detector::for_field(offset, Some(len).filter(|&len| len > 0))
}
