//! Philox4x32-10 against the answers that its authors published with Random123.

use reparam_kernels::philox::Words;

fn philox(counter: [u32; 4], key: [u32; 2]) -> [u32; 4] {
    let join = |low: u32, high: u32| f64::from_bits(u64::from(high) << 32 | u64::from(low));
    let inputs = [
        join(key[0], key[1]),
        join(counter[2], 0),
        join(counter[0], 0),
        join(counter[1], counter[3]),
    ];
    let [first, second] = reparam_cpu::evaluate::<Words, 4, 2>(inputs).map(f64::to_bits);
    [first as u32, (first >> 32) as u32, second as u32, (second >> 32) as u32]
}

#[test]
fn known_answers() {
    assert_eq!(philox([0; 4], [0; 2]), [0x6627e8d5, 0xe169c58d, 0xbc57ac4c, 0x9b00dbd8]);
    assert_eq!(philox([!0; 4], [!0; 2]), [0x408f276d, 0x41c83b0e, 0xa20bc7c6, 0x6d5451fd]);
    assert_eq!(
        philox([0x243f6a88, 0x85a308d3, 0x13198a2e, 0x03707344], [0xa4093822, 0x299f31d0]),
        [0xd16cfe09, 0x94fdcceb, 0x5001e420, 0x24126ea1]
    );
}
