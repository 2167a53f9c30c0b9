//! The search itself.

use std::ops::ControlFlow;

use gavial_base::cpu::Cpu;
use num_bigint::BigUint;

use super::kernel::Scanner;
use super::parts::Part;
use super::pattern::Pattern;
use super::space::{Method, Space};
use crate::arithmetic::{Field, is_prime};
use crate::auditor::{Auditor, Task};
use crate::count::Counter;
use crate::criteria::Criteria;
use crate::curve::Curve;
use crate::error::Error;
use crate::limits::MAX_FIELD_BITS;
use crate::model::Form;
use crate::number::Number;
use crate::order;
use crate::origin::Origin;
use crate::parallel::{Outcome, first};

/// The largest prime of this many bits that is 3 modulo 4, as a field for a search.
pub fn prime_of_size(bits: u64) -> Result<Number, Error> {
    match bits {
        ..3 => Err(Error::FieldTooSmall),
        3..=MAX_FIELD_BITS => {
            let below = (0_u32..).map(|i| (BigUint::from(1_u8) << bits) - (4 * i + 1));
            Ok(Number::new(&below.into_iter().find(is_prime).expect("7 is such a prime")))
        }
        _ => Err(Error::FieldTooLarge(bits)),
    }
}

/// A search, and how far it has come. Its result depends on nothing but its parameters.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Search {
    pub(super) field: Field,
    pub(super) pattern: Pattern,
    pub(super) method: Method,
    pub(super) criteria: Criteria,
    pub(super) part: Part,
    /// The first unit of that part that has not been ruled out.
    pub(super) next: u64,
    /// Whether that unit is known to give a curve.
    pub(super) found: bool,
}

impl Search {
    /// Looks for a curve modulo `p` that shows `pattern`, which is 1 to 16 hex digits. The curve
    /// and its twist will have prime orders that allow no transfer. Fields above 48 bits need `gp`.
    pub fn new(p: &Number, pattern: &str, method: Method) -> Result<Self, Error> {
        let (field, pattern) = (Field::new(p)?, Pattern::parse(pattern)?);
        let (criteria, part) = (Criteria::PrimeOrderAndTwist, Part::WHOLE);
        let search = Self { field, pattern, method, criteria, part, next: 0, found: false };
        search.space().map(|_| search)
    }

    /// The same search from its start, with no demand on the twist. At 224 bits, more than a
    /// hundred times as many curves then pass.
    pub fn ignoring_twist(self) -> Self {
        Self { criteria: Criteria::PrimeOrder, ..self.part(self.part) }
    }

    pub(super) fn space(&self) -> Result<Space, Error> {
        Space::new(&self.field, self.pattern, self.method, self.criteria)
    }

    /// The chance that one unit yields the curve.
    pub(super) fn success_per_unit(&self, space: &Space) -> f64 {
        let passes = self.criteria.chance(&self.field);
        match *space {
            // Only the first of a procedure's curves to pass counts, whether it shows the pattern
            // or not.
            Space::Procedures { counters, .. } => {
                space.density() / counters as f64 * -(-passes * counters as f64).exp_m1()
            }
            _ => space.density() * passes,
        }
    }

    /// Searches until it finds the curve, which comes with its order and its seed or procedure.
    ///
    /// Several times a second `checkpoint` sees the search as it could be [saved](Search::to_json).
    /// If it breaks, the result is `None`, and another call carries on from there.
    pub fn run(
        &mut self,
        auditor: &Auditor,
        mut checkpoint: impl FnMut(&Self) -> ControlFlow<()>,
    ) -> Result<Option<Curve>, Error> {
        let (space, part, cpu) = (self.space()?, self.part, Cpu::get());
        let expected = self.success_per_unit(&space).recip() as u64;
        let scanners = auditor.scanner_per_thread(&cpu, auditor.threads).into_iter();
        let mut workers = Vec::from_iter(scanners.map(|scanner| (Counter::default(), scanner)));
        self.found = false;
        loop {
            let tick = |done| {
                auditor.announce(Task::Searching, part.unit(done), expected);
                checkpoint(&Self { next: part.unit(done), ..self.clone() })
            };
            let test = |(counter, scanner): &mut (Counter, &dyn Scanner), done| {
                self.try_unit(space.candidates(part.unit(done), *scanner)?, counter)
            };
            let range = part.units_below(self.next)..part.units_below(space.units());
            match first(&mut workers, range, test, tick)? {
                Outcome::NoneBelow(done) => {
                    self.next = part.unit(done);
                    return if self.next < space.units() {
                        Ok(None)
                    } else {
                        Err(Error::Exhausted)
                    };
                }
                Outcome::Hit(done, curve) => {
                    self.next = part.unit(done);
                    if self.method != Method::Procedure || self.comes_first(auditor, &curve)? {
                        self.found = true;
                        return Ok(Some(curve));
                    }
                    self.next = part.unit(done + 1);
                }
            }
        }
    }

    /// The first curve in a unit that passes.
    fn try_unit(
        &self,
        candidates: Vec<Origin>,
        counter: &mut Counter,
    ) -> Result<Option<Curve>, Error> {
        for origin in candidates {
            let coefficients = origin.coefficients(&self.field).expect("it takes no square root");
            if let Ok(order) = self.criteria.judge(counter, &self.field, &coefficients)? {
                let coefficients = coefficients.each_ref().map(Number::new);
                let curve = Curve::new(Form::Weierstrass, &self.field, coefficients)?;
                order::screen(&curve.equation, &order)?;
                let name = Some(self.name(&origin));
                return Ok(Some(Curve { name, order: Some(order), origin: Some(origin), ..curve }));
            }
        }
        Ok(None)
    }

    /// Whether the public, running the curve's procedure, would arrive at it.
    fn comes_first(&self, auditor: &Auditor, curve: &Curve) -> Result<bool, Error> {
        Ok(auditor.prove_first(curve)?.first_hit == Some(true))
    }

    /// A name like those of the BADA55 curves: random, verifiably random, verifiably pseudorandom.
    fn name(&self, origin: &Origin) -> String {
        let kind = match origin {
            Origin::Hashed { .. } => "VR",
            Origin::Natural { .. } => "VPR",
            _ => "R",
        };
        format!("vanity-{}-{kind}-{}", self.pattern, self.field.p().bits())
    }
}
