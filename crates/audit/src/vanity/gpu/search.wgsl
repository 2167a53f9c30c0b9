// Hashes one seed in each invocation. A word of Keccak is a vector of its low and high half.

struct Job {
    // The padded block of the first seed.
    block: array<vec2u, 25>,
    mask: vec2u,
    wanted: vec2u,
    seeds: u32,
}

struct Matches {
    count: atomic<u32>,
    offsets: array<u32>,
}

@group(0) @binding(0) var<storage, read> job: Job;
@group(0) @binding(1) var<storage, read_write> matches: Matches;

var<private> a: array<vec2u, 25>;

fn rotate(word: vec2u, bits: u32) -> vec2u {
    let halves = select(word, word.yx, bits >= 32u);
    return (halves << vec2(bits % 32u)) | ((halves.yx >> vec2(1u)) >> vec2(31u - bits % 32u));
}

fn keccak_round(round_constant: vec2u) {
    STEPS
    a[0] ^= round_constant;
}

@compute @workgroup_size(WORKGROUP)
fn search(@builtin(global_invocation_id) id: vec3u) {
    a = job.block;
    a[3].x += id.x;
    a[3].y += u32(a[3].x < id.x);
    ROUNDS
    if id.x < job.seeds && all((a[0] & job.mask) == job.wanted) {
        let place = atomicAdd(&matches.count, 1u);
        if place < arrayLength(&matches.offsets) {
            matches.offsets[place] = id.x;
        }
    }
}
