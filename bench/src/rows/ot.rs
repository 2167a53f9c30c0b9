//! Rows for `gavial-ot`.

use gavial_base::cpu::Cpu;
use gavial_harness::{Rng, Work, inputs};
use gavial_ot::{Key, Offer, ReceiverKeys, SenderKeys, endemic, simplest};

use super::{Report, Row};
use crate::contest::{Contest, median_cycles};
use crate::side::{Peer, Side};

const WORK: &str = "128 random transfers of 1 out of 2, both sides, no transport";
const PEER: &str = "the same on curve25519-dalek";

pub const ROWS: &[Row] = &[
    Row {
        name: "ot-simplest",
        work: WORK,
        peer: PEER,
        contests: || vec![Contest::new(both_sides::<Simplest>(), Peer::new("ot", "ot-simplest"))],
    },
    Row {
        name: "ot-endemic",
        work: WORK,
        peer: PEER,
        contests: || vec![Contest::new(both_sides::<Endemic>(), Peer::new("ot", "ot-endemic"))],
    },
];

pub const REPORTS: &[Report] = &[Report { name: SIZES, text: sizes }];

const SIZES: &str = "ot-sizes";

/// Table 7.4 of Chou's thesis: transfers, and the sender's and receiver's kilocycles for each.
const CHAPTER: [(usize, u32, u32); 9] = [
    (4, 548, 472),
    (8, 381, 366),
    (16, 321, 279),
    (32, 279, 229),
    (64, 265, 205),
    (128, 257, 200),
    (256, 246, 193),
    (512, 237, 184),
    (1024, 228, 177),
];

/// The inputs of one batch. Each choice is the lowest bit of a byte.
struct Batch {
    context: [u8; 48],
    senders_seed: [u8; 32],
    receivers_seed: [u8; 32],
    choices: Vec<u8>,
}

trait Protocol: 'static {
    /// The offer, and the rest of the sender's work.
    fn send(batch: &Batch) -> (Offer, impl FnOnce(&[u8]) -> SenderKeys);

    /// All of the receiver's work.
    fn receive(batch: &Batch, offer: &Offer) -> (ReceiverKeys, Vec<u8>);
}

struct Simplest;

impl Protocol for Simplest {
    fn send(batch: &Batch) -> (Offer, impl FnOnce(&[u8]) -> SenderKeys) {
        let Batch { context, senders_seed, choices, .. } = batch;
        let started = simplest::Sender::start_with_seed(context, choices.len(), 2, senders_seed);
        let (sender, offer) = started.expect("a batch within the limits");
        (offer, |request| sender.finish(request).expect("a valid request"))
    }

    fn receive(batch: &Batch, offer: &Offer) -> (ReceiverKeys, Vec<u8>) {
        let choices = Vec::from_iter(batch.choices.iter().map(|byte| usize::from(byte & 1)));
        simplest::Receiver::start_with_seed(&batch.context, &choices, 2, &batch.receivers_seed)
            .and_then(|receiver| receiver.respond(offer))
            .expect("a valid offer")
    }
}

struct Endemic;

impl Protocol for Endemic {
    fn send(batch: &Batch) -> (Offer, impl FnOnce(&[u8]) -> SenderKeys) {
        let Batch { context, senders_seed, choices, .. } = batch;
        let started = endemic::Sender::start_with_seed(context, choices.len(), senders_seed);
        let (sender, offer) = started.expect("a batch within the limits");
        (offer, |request| sender.finish(request).expect("a valid request"))
    }

    fn receive(batch: &Batch, offer: &Offer) -> (ReceiverKeys, Vec<u8>) {
        let choices = Vec::from_iter(batch.choices.iter().map(|byte| byte & 1 == 1));
        endemic::Receiver::start_with_seed(&batch.context, &choices, &batch.receivers_seed)
            .and_then(|(receiver, request)| Ok((receiver.finish(offer)?, request)))
            .expect("a valid offer")
    }
}

/// A batch for each list of choices, with the same contexts and seeds as the peer's.
fn batches(choices: impl Iterator<Item = Vec<u8>>) -> Vec<Batch> {
    let (contexts, senders, receivers) =
        (inputs("contexts"), inputs("senders"), inputs("receivers"));
    let batches = choices.enumerate().map(|(i, choices)| Batch {
        context: contexts[i],
        senders_seed: senders[i],
        receivers_seed: receivers[i],
        choices,
    });
    batches.collect()
}

fn append<'a>(out: &mut Vec<u8>, keys: impl Iterator<Item = &'a Key>) {
    keys.for_each(|key| out.extend(key.as_bytes()));
}

/// The result is all the keys, which hash all the messages.
fn both_sides<P: Protocol>() -> Work {
    let batches = batches(inputs::<128>("choices").into_iter().map(Vec::from));
    Work::new(move |i, out| {
        let (offer, finish) = P::send(&batches[i]);
        let (keys, request) = P::receive(&batches[i], &offer);
        append(out, keys.iter().chain(finish(&request).iter().flatten()));
    })
}

/// The sender's work and the receiver's, each on messages that the other has made beforehand.
fn each_side<P: Protocol>(transfers: usize) -> [Work; 2] {
    let recorded = || {
        let mut rng = Rng::new("choices");
        let runs = batches((0..4).map(|_| rng.vec(transfers))).into_iter().map(|batch| {
            let offer = P::send(&batch).0;
            (P::receive(&batch, &offer).1, offer, batch)
        });
        Vec::from_iter(runs)
    };
    let (for_sender, for_receiver) = (recorded(), recorded());
    [
        Work::new(move |i, out| {
            let (request, _, batch) = &for_sender[i % 4];
            append(out, P::send(batch).1(request).iter().flatten());
        }),
        Work::new(move |i, out| {
            let (_, offer, batch) = &for_receiver[i % 4];
            append(out, P::receive(batch, offer).0.iter());
        }),
    ]
}

/// Kilocycles per transfer by the size of the batch, with and without AVX-512.
fn sizes() -> String {
    let backend = Cpu::get().name();
    let mut text = format!(
        "| m, `{backend}` | Simplest sender | the chapter's | Simplest receiver | the chapter's \
         | endemic sender | endemic receiver |\n|--:|--:|--:|--:|--:|--:|--:|\n"
    );
    // All sizes take their samples in turn, so that a change in the machine's pace hits them alike.
    let mut works = CHAPTER.map(|(m, ..)| [each_side::<Simplest>(m), each_side::<Endemic>(m)]);
    let mut sides = works.as_flattened_mut().as_flattened_mut().iter_mut();
    let sides = [(); 4 * CHAPTER.len()].map(|()| sides.next().expect("a side") as &mut dyn Side);
    let counts = median_cycles(sides);
    for ((transfers, chapters_sender, chapters_receiver), counts) in
        CHAPTER.into_iter().zip(counts.as_chunks().0)
    {
        let [a, b, c, d] = counts.map(|count| count / 1e3 / transfers as f64);
        text += &format!(
            "| {transfers} | {a:.0} | {chapters_sender} | {b:.0} | {chapters_receiver} | {c:.0} | {d:.0} |\n"
        );
    }
    text + &super::without_avx512(SIZES)
}
