//! The seed search on graphics cards, through Vulkan or Metal.

mod shader;

use std::fmt::Display;
use std::ops::Range;
use std::sync::{Arc, OnceLock, mpsc};

use gavial_base::cpu::Cpu;
use gavial_base::keccak::Sponge;
use pollster::block_on;
use wgpu::util::{BufferInitDescriptor, DeviceExt};
use wgpu::{Backends, BufferUsages as Usages, DeviceType};

use super::kernel::{Job, Scanner};
use crate::auditor::Auditor;
use crate::error::Error;

/// The most matches of one dispatch. A unit has one on average.
const CAPACITY: usize = 255;

/// A graphics card that has passed a test, for [`Auditor::gpus`].
#[derive(Debug)]
pub struct Gpu {
    name: String,
    device: wgpu::Device,
    queue: wgpu::Queue,
    pipeline: wgpu::ComputePipeline,
    /// The first error that the driver reported.
    fault: Arc<OnceLock<String>>,
}

impl Auditor {
    /// Hashes the seeds of a vanity search on these cards. The result stays the same.
    pub fn gpus(mut self, gpus: Vec<Gpu>) -> Self {
        self.scanners = gpus.into_iter().map(|gpu| Box::new(gpu) as _).collect();
        self
    }
}

fn failed(name: &str, cause: impl Display) -> Error {
    Error::Gpu(format!("{name}: {cause}"))
}

impl Gpu {
    /// Every card of this machine. A driver that works in software counts only if there is no other.
    pub fn all() -> Result<Vec<Self>, Error> {
        let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle());
        let adapters = block_on(instance.enumerate_adapters(Backends::VULKAN | Backends::METAL));
        let (software, cards): (Vec<_>, Vec<_>) =
            adapters.iter().partition(|adapter| adapter.get_info().device_type == DeviceType::Cpu);
        match if cards.is_empty() { software } else { cards } {
            none if none.is_empty() => {
                Err(Error::Gpu("no card has a Vulkan or Metal driver".into()))
            }
            adapters => adapters.into_iter().map(Self::open).collect(),
        }
    }

    /// What its driver calls it.
    pub fn name(&self) -> &str {
        &self.name
    }

    fn open(adapter: &wgpu::Adapter) -> Result<Self, Error> {
        let name = adapter.get_info().name;
        let required_limits = wgpu::Limits::downlevel_defaults();
        let wishes = wgpu::DeviceDescriptor { required_limits, ..Default::default() };
        let (device, queue) =
            block_on(adapter.request_device(&wishes)).map_err(|error| failed(&name, error))?;
        let fault = Arc::new(OnceLock::new());
        let first = Arc::clone(&fault);
        device.on_uncaptured_error(Arc::new(move |error: wgpu::Error| {
            first.get_or_init(|| error.to_string());
        }));
        let source = wgpu::ShaderSource::Wgsl(shader::source().into());
        let pipeline = device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label: None,
            layout: None,
            module: &device
                .create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source }),
            entry_point: None,
            compilation_options: Default::default(),
            cache: None,
        });
        let gpu = Self { name, device, queue, pipeline, fault };

        // Only a test like this can show that a card misses matches.
        let (job, counters) = (Job::new(Sponge::keccak(512), &[0xfe; 32], 0, 10), 0..1 << 16);
        match gpu.matches(&job, counters.clone())? == Cpu::get().matches(&job, counters)? {
            true => Ok(gpu),
            false => Err(failed(&gpu.name, "it misses matches")),
        }
    }

    /// The bytes of the shader's `Matches`, for `seeds` seeds from the counter `start` on.
    fn dispatch(&self, job: &Job, start: u64, seeds: u32) -> Result<Vec<u8>, Error> {
        let Self { name, device, queue, pipeline, .. } = self;
        let buffer = |contents: &[u8], usage| {
            device.create_buffer_init(&BufferInitDescriptor { label: None, contents, usage })
        };
        let mut block = job.block;
        block[3] = block[3].wrapping_add(start);
        let words = [&block[..], &[job.mask, job.target, seeds.into()]].concat();
        let input = Vec::from_iter(words.into_iter().flat_map(u64::to_le_bytes));
        let empty = [0; 4 * (1 + CAPACITY)];
        let input = buffer(&input, Usages::STORAGE);
        let matches = buffer(&empty, Usages::STORAGE | Usages::COPY_SRC);
        let copy = buffer(&empty, Usages::MAP_READ | Usages::COPY_DST);

        let entries = [(0, &input), (1, &matches)].map(|(binding, buffer)| wgpu::BindGroupEntry {
            binding,
            resource: buffer.as_entire_binding(),
        });
        let layout = &pipeline.get_bind_group_layout(0);
        let group = wgpu::BindGroupDescriptor { label: None, layout, entries: &entries };
        let mut commands = device.create_command_encoder(&Default::default());
        let mut pass = commands.begin_compute_pass(&Default::default());
        pass.set_pipeline(pipeline);
        pass.set_bind_group(0, &device.create_bind_group(&group), &[]);
        pass.dispatch_workgroups(seeds.div_ceil(shader::WORKGROUP), 1, 1);
        drop(pass);
        commands.copy_buffer_to_buffer(&matches, 0, &copy, 0, None);
        let (sender, mapped) = mpsc::channel();
        commands.map_buffer_on_submit(&copy, wgpu::MapMode::Read, .., move |result| {
            sender.send(result).ok();
        });

        let submission_index = queue.submit([commands.finish()]);
        let ended = device.poll(wgpu::PollType::Wait { submission_index, timeout: None });
        if let Some(fault) = self.fault.get() {
            return Err(failed(name, fault));
        }
        ended.map_err(|error| failed(name, error))?;
        mapped.recv().map_err(|error| failed(name, error))?.map_err(|error| failed(name, error))?;
        Ok(copy.get_mapped_range(..).map_err(|error| failed(name, error))?.to_vec())
    }
}

impl Scanner for Gpu {
    fn matches(&self, job: &Job, counters: Range<u64>) -> Result<Vec<u64>, Error> {
        let seeds = u32::try_from(counters.end - counters.start).expect("a unit is short");
        let bytes = self.dispatch(job, counters.start, seeds)?;
        let words =
            Vec::from_iter(bytes.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word)));
        let Some(offsets) = words[1..].get(..words[0] as usize) else {
            return Cpu::get().matches(job, counters);
        };
        let mut found =
            Vec::from_iter(offsets.iter().map(|&i| counters.start.wrapping_add(i.into())));
        found.sort_unstable();
        let holds =
            |&c: &u64| counters.contains(&c) && job.first_match(Cpu::get(), c..c + 1).is_some();
        match found.iter().all(holds) {
            true => Ok(found),
            false => Err(failed(&self.name, "it gave a seed that does not match")),
        }
    }
}

#[cfg(test)]
mod tests {
    use std::ops::ControlFlow;

    use gavial_testkit::Rng;

    use super::*;
    use crate::vanity::{Method, Search, prime_of_size};

    #[test]
    fn every_card_finds_what_the_processor_finds() {
        let mut rng = Rng::new("cards");
        for gpu in Gpu::all().unwrap() {
            for round in 0..90 {
                let sponge = Sponge::keccak([512, 768, 1024][round % 3]);
                let job = Job::new(sponge, &rng.edge_bytes(), rng.word(), 1 + rng.below(7) as u32);
                let start = rng.edge_word();
                let counters = start..start.saturating_add(rng.below(900) as u64);
                assert_eq!(gpu.matches(&job, counters.clone()), Cpu::get().matches(&job, counters));
            }
            // All 64 bits count, and the counter carries into its high half.
            let seed = "3adcc48e36f1d1926701417f101a75f000118a739d4686e77278325a825aa3c6";
            let job = |prefix| {
                Job::new(Sponge::keccak(512), &gavial_testkit::unhex_array(seed), prefix, 64)
            };
            assert_eq!(gpu.matches(&job(0xbada_55ec_d8bb_ead3), 0..9), Ok(vec![0]));
            assert_eq!(gpu.matches(&job(0xbada_55ec_d8bb_ead2), 0..9), Ok(vec![]));
            let (job, across) =
                (Job::new(Sponge::keccak(512), &[0; 32], 0, 3), 0xffff_ff00..0x1_0000_0100);
            assert_eq!(gpu.matches(&job, across.clone()), Cpu::get().matches(&job, across));
        }
    }

    #[test]
    fn a_search_finds_the_same_curve() {
        let find = |auditor: Auditor| {
            let search = Search::new(&prime_of_size(20).unwrap(), "ba", Method::Seed).unwrap();
            search.ignoring_twist().run(&auditor, |_| ControlFlow::Continue(())).unwrap().unwrap()
        };
        assert_eq!(find(Auditor::new().gpus(Gpu::all().unwrap())), find(Auditor::new()));
    }
}
