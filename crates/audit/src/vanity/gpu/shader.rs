//! The shader's text. It has no loops, so the state stays in registers, and the driver can drop what
//! the last round does for the words that are not wanted.

use gavial_base::keccak::ROUND_CONSTANTS;

/// The invocations of a workgroup.
pub const WORKGROUP: u32 = 256;

pub fn source() -> String {
    let rounds = ROUND_CONSTANTS
        .map(|constant| format!("keccak_round(vec2({}u, {}u));", constant as u32, constant >> 32));
    include_str!("search.wgsl")
        .replace("WORKGROUP", &WORKGROUP.to_string())
        .replace("STEPS", &steps())
        .replace("ROUNDS", &rounds.join("\n"))
}

/// θ, ρ, π and χ, as FIPS 202 defines them.
fn steps() -> String {
    let at = |x: usize, y: usize| x % 5 + 5 * (y % 5);
    let mut text = String::new();
    for x in 0..5 {
        let column = [0, 1, 2, 3, 4].map(|y| format!("a[{}]", at(x, y)));
        text += &format!("let c{x} = {};\n", column.join(" ^ "));
    }
    // A card adds three words in one instruction, so the two columns are not summed beforehand.
    let theta = |x, y| format!("a[{}] ^ c{} ^ rotate(c{}, 1u)", at(x, y), (x + 4) % 5, (x + 1) % 5);
    text += &format!("let b0 = {};\n", theta(0, 0));
    let (mut x, mut y) = (1, 0);
    for t in 1..=24 {
        let (to, bits) = (at(y, 2 * x + 3 * y), t * (t + 1) / 2 % 64);
        text += &format!("let b{to} = rotate({}, {bits}u);\n", theta(x, y));
        (x, y) = (to % 5, to / 5);
    }
    for i in 0..25 {
        let [next, after] = [1, 2].map(|step| at(i + step, i / 5));
        text += &format!("a[{i}] = b{i} ^ (~b{next} & b{after});\n");
    }
    text
}
