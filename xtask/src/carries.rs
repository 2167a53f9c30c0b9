//! Drops the carries of the field back ends one at a time, and expects the tests to notice each.
//!
//! The faults are planted in a small crate of the field code alone, which builds in seconds.

use std::fs;
use std::path::Path;
use std::process::Stdio;

use crate::tree::{Faults, Result, entries};

/// Each occurrence of `old` in `file` becomes `new` in turn, except those that change nothing.
struct Rule {
    file: &'static str,
    old: &'static str,
    new: &'static str,
    harmless: &'static [usize],
}

const fn rule(file: &'static str, old: &'static str, new: &'static str) -> Rule {
    Rule { file, old, new, harmless: &[] }
}

const ADX: &str = "backend/adx.rs";

const RULES: &[Rule] = &[
    rule(ADX, "adc {t", "clc; adc {t"),
    // The first instruction of each chain finds its flag clear.
    Rule { harmless: &[0, 5], ..rule(ADX, "adcx ", "clc; adcx ") },
    Rule { harmless: &[0, 4], ..rule(ADX, "adox ", "inc rsp; dec rsp; adox ") },
    rule(ADX, "concat!($next", "concat!(\"clc;\", $next"),
    rule(ADX, "\"sbb {b0}", "\"clc; sbb {b0}"),
    rule("words.rs", "b[i], carry)", "b[i], carry * (i < 3) as u64)"),
    rule("words.rs", "mul_add(carry, 1, t[2 * i + 1], 0)", "(carry.wrapping_add(t[2 * i + 1]), 0)"),
    rule("field/element.rs", "fold::<P>(sum, carry)", "fold::<P>(sum, 0)"),
    rule("field/element.rs", "difference[0] -= wrap(borrow);", ""),
    rule("field/element.rs", "Mask::from_bit(borrow), folded", "Mask::from_bit(1), folded"),
    rule("backend/radix.rs", "let mut carry = c;", "let mut carry = V::zero(token);"),
    rule("backend/radix.rs", "sum.shr(width);", "(sum - carry).shr(width);"),
    rule("backend/ifma.rs", "x[I - 1].shr(51)", "low_bits(x[I - 1].shr(51), 9)"),
    rule("backend/ifma.rs", "x[4].shr(51)", "low_bits(x[4].shr(51), 9)"),
    rule("backend/ifma.rs", "{ term_bound::<P>() + 1 }", "{ term_bound::<P>() - 1 }"),
    rule("backend/doubles.rs", "\"vaddpd {low}, {low}, {old}\",", "\"/* {low} */\","),
    rule(
        "backend/fma.rs",
        "(8 << Shape::<P>::WIDTHS[I % 2]) - 8",
        "(2 << Shape::<P>::WIDTHS[I % 2]) - 2",
    ),
    rule(
        "backend/fma.rs",
        "fractions[I] = x[I].mul_sub(scaled, carries[I])",
        "fractions[I] = x[I] * scaled - carries[I]",
    ),
];

const MANIFEST: &str = r#"
[package]
name = "carries"
edition = "2024"
[workspace]
[dependencies]
gavial-base = { path = "../../crates/base" }
gavial-testkit = { path = "../../crates/testkit" }
num-bigint = "0.4"
zeroize = "1"
[profile.dev]
debug = false
overflow-checks = false
[profile.dev.package."*"]
opt-level = 2
"#;

/// What the field code needs of the rest of its crate.
const ROOT: &str = "
#![allow(warnings)]
extern crate alloc;
mod backend;
mod batch;
mod field;
mod words;
macro_rules! prime {
    ($module:ident, $name:ident, $bits:literal, $c:literal) => {
        mod $module {
            #[derive(Clone, Copy)]
            pub struct $name;
            impl crate::field::Prime for $name {
                const BITS: u32 = $bits;
                const C: u64 = $c;
                const ROOT_CHAIN: &[u32] = &[1];
            }
        }
    };
}
prime!(curve25519, P25519, 255, 19);
prime!(curve1174, P1174, 251, 9);
";

pub fn check(root: &Path) -> Faults {
    let scratch = root.join("target/carries");
    copy_the_field(&root.join("crates/curves"), &scratch)?;
    if !tests_pass(&scratch)? {
        return Err("the tests fail without any fault".into());
    }
    let (mut planted, mut missed) = (0, Vec::new());
    for Rule { file, old, new, harmless } in RULES {
        let path = scratch.join("src").join(file);
        let text = fs::read_to_string(&path)?;
        if !text.contains(old) {
            return Err(format!("{file} no longer has `{old}`").into());
        }
        for (number, (at, _)) in text.match_indices(old).enumerate() {
            if harmless.contains(&number) {
                continue;
            }
            fs::write(&path, [&text[..at], new, &text[at + old.len()..]].concat())?;
            planted += 1;
            if tests_pass(&scratch)? {
                let line = text[..at].matches('\n').count() + 1;
                missed.push(format!("{file}:{line}: no test notices a fault in `{old}` {number}"));
            }
        }
        fs::write(&path, text)?;
    }
    println!("the tests noticed {} of {planted} planted faults", planted - missed.len());
    if !missed.is_empty() {
        println!("a fault cannot show in a back end that this processor lacks");
    }
    Ok(missed)
}

fn copy_the_field(curves: &Path, scratch: &Path) -> Result<()> {
    let (from, to) = (curves.join("src"), scratch.join("src"));
    let mut files = vec![from.join("words.rs"), from.join("batch.rs")];
    for folder in ["backend", "field"] {
        fs::create_dir_all(to.join(folder))?;
        files.extend(entries(&from.join(folder))?);
    }
    for file in files {
        fs::write(to.join(file.strip_prefix(&from)?), fs::read(&file)?)?;
    }
    fs::copy(curves.join("build.rs"), scratch.join("build.rs"))?;
    // The binary field has no carries.
    fs::write(to.join("backend/clmul.rs"), "")?;
    fs::write(to.join("lib.rs"), ROOT)?;
    Ok(fs::write(scratch.join("Cargo.toml"), MANIFEST)?)
}

/// A fault that does not compile is an error, and not a fault noticed.
fn tests_pass(scratch: &Path) -> Result<bool> {
    let cargo = |words| {
        let mut command = crate::cargo(words, &[]);
        command.current_dir(scratch).env_remove("CARGO_TARGET_DIR").env("CARGO_INCREMENTAL", "1");
        command
    };
    if !cargo("test --quiet --lib --no-run").status()?.success() {
        return Err("the planted code does not build".into());
    }
    let mut tests = cargo("test --quiet --lib -- arithmetic_agrees no_carry_is_lost");
    Ok(tests.stdout(Stdio::null()).stderr(Stdio::null()).status()?.success())
}
