# Whole operations under each cap, and on emulated processors, where an instruction that the
# dispatch should have avoided is fatal.
(
    tests=(cargo "${short_tests[@]}")
    for level in portable sse4 pclmul adx avx2; do
        GAVIAL_BACKEND=$level "${tests[@]}"
    done
    # The cipher has other stack frames there than with AVX-512.
    GAVIAL_BACKEND=avx2 cargo test --quiet --workspace --test residue -- sealing channels

    folder=$(mktemp -d)
    trap 'rm -r "$folder"' EXIT
    # No SSE4; no PCLMULQDQ; no AVX2; no ADX; ADX without AVX2; and no VPCLMULQDQ.
    for pair in Conroe:portable Nehalem:sse4 Westmere:pclmul Haswell:avx2 Broadwell,-avx2:adx Broadwell:avx2; do
        emulator=(qemu-x86_64 -cpu "${pair%:*},check=off")
        gavial=("${emulator[@]}" target/debug/gavial)
        "${gavial[@]}" suites | grep "^processor level  *${pair#*:}$"
        CARGO_TARGET_X86_64_UNKNOWN_LINUX_GNU_RUNNER=${emulator[*]} "${tests[@]}"
        for field in 2 16 31 256; do
            target/debug/gavial mq generate -q "$field" -n 9 -m 30 --answer "$folder/planted" \
                -o "$folder/system"
            "${gavial[@]}" mq solve --method wiedemann "$folder/system" | diff - "$folder/planted"
        done
    done
)
