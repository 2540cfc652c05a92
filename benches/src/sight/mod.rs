//! Line of sight against other crates, on more threads and with fewer movers and through links; the size of its deltas; its memory.

mod army;
mod heap;
mod peers;

use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use embrasure_benches::{Goal, Row, Table, Timing, interleave};
use embrasure_demos::maps::read_map;
use embrasure_vision::{CellState, Map, SightReceiver, SightSender};
use rayon::{ThreadPool, ThreadPoolBuilder};

use self::army::{Army, Standing, TEAM, generated_map};
use self::peers::{Peer, PeerSight};
use crate::Settings;

const VIEWERS: usize = 1000;
const RADIUS: u32 = 32;
const SYNC_RADIUS: u32 = 12;
/// An update is so short that each turn takes this many, which lasts about as long as one of a peer's.
const TICKS_A_TURN: usize = 10;

pub fn run(settings: &Settings, table: &mut Table) -> Result<()> {
    let mut maps = Vec::new();
    for path in &settings.maps {
        maps.push((path.file_stem().unwrap_or_default().display().to_string(), read_map(path)?));
    }
    if maps.is_empty() {
        maps.push(("generated 512×512".into(), generated_map(512)?));
    }
    for (name, map) in &maps {
        speed(name, map, settings.rounds, table)?;
        for standing in [Standing::OnWalls, Standing::InTheOpen] {
            table.add(through_links(name, map, standing, settings.rounds)?);
        }
        table.add(delta_size(name, map)?);
    }
    table.add(memory()?);
    Ok(())
}

/// An army on a pool of its own, which times its updates and not its walking.
struct Runner {
    army: Army,
    pool: ThreadPool,
    movers: usize,
    times: Vec<Duration>,
}

impl Runner {
    fn new(army: &Army, threads: usize, movers: usize) -> Result<Self> {
        let pool = ThreadPoolBuilder::new().num_threads(threads).build()?;
        Ok(Self { army: army.clone(), pool, movers, times: Vec::new() })
    }

    fn turn(&mut self) -> Result<()> {
        self.pool.install(|| {
            for _ in 0..TICKS_A_TURN {
                let (movers, start) = (self.army.walk(self.movers), Instant::now());
                self.army.update(&movers)?;
                self.times.push(start.elapsed());
            }
            Ok(())
        })
    }

    fn timing(&self) -> Timing {
        Timing::of(self.times.clone())
    }
}

fn speed(name: &str, map: &Map, rounds: usize, table: &mut Table) -> Result<()> {
    let army = Army::new(map.clone(), VIEWERS, RADIUS)?;
    let (mut one, mut two) = (Runner::new(&army, 1, VIEWERS)?, Runner::new(&army, 2, VIEWERS)?);
    let mut tenth = Runner::new(&army, 1, VIEWERS / 10)?;
    // Two cores are seldom twice one: they may be threads of one core, or shared with other work.
    let (mut twin, mut other_twin) = (Runner::new(&army, 1, VIEWERS)?, Runner::new(&army, 1, VIEWERS)?);
    let mut side_by_side = || {
        std::thread::scope(|scope| {
            let other = scope.spawn(|| other_twin.turn());
            twin.turn().and(other.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
        })
    };
    let [mut first, mut second, mut third] = Peer::ALL.map(|peer| {
        let (mut sight, mut army) = (PeerSight::new(map), army.clone());
        move || {
            // They walk as far between turns as ours do. That takes a hundredth of their time.
            (0..TICKS_A_TURN).for_each(|_| drop(army.walk(VIEWERS)));
            std::hint::black_box(sight.update(peer, &army.cells, RADIUS));
            Ok(())
        }
    });
    let [a, b, c, ..] = interleave(
        rounds,
        [
            &mut first,
            &mut second,
            &mut third,
            &mut || one.turn(),
            &mut || two.turn(),
            &mut || tenth.turn(),
            &mut side_by_side,
        ],
    )?;
    let (peer, theirs) =
        Peer::ALL.into_iter().zip([a, b, c]).min_by_key(|(_, time)| time.median).unwrap_or((Peer::Doryen, a));

    let mut peer_sight = PeerSight::new(map);
    let seen = peer_sight.update(peer, &army.cells, RADIUS);
    let differing = visible(&army).iter().zip(seen).filter(|(ours, theirs)| ours != theirs).count();
    let check = format!("{:.2}% of cells differ, as its rule does", 100.0 * differing as f64 / seen.len() as f64);
    let against = format!("{}, the fastest of three crates", peer.name());
    let full = Row::new(format!("Sight, {name}, 1,000 viewers of radius 32"), against, one.timing(), theirs);
    table.add(full.goal(Goal::TimesFaster(8.0)).check(check));

    ensure!(two.army.sight() == one.army.sight(), "two threads saw other cells than one");
    let threads = Row::new("The same on two threads", "one thread", two.timing(), one.timing());
    let ceiling: f64 =
        [twin, other_twin].iter().map(|twin| one.timing().median.div_duration_f64(twin.timing().median)).sum();
    let check = format!("the same bits; two separate games at once gain {ceiling:.2}× on this machine");
    table.add(threads.goal(Goal::TimesFaster(1.6)).check(check));

    ensure!(visible(&tenth.army) == visible(&tenth.army.rebuilt()?), "updates differ from a rebuild");
    let partial = Row::new("The same when a tenth move", "a full update", tenth.timing(), one.timing());
    table.add(partial.goal(Goal::TimesTheCost(0.3)).check("the bits of a rebuild"));
    Ok(())
}

fn through_links(name: &str, map: &Map, standing: Standing, rounds: usize) -> Result<Row> {
    let army = Army::new(map.clone(), VIEWERS, RADIUS)?;
    let (mut plain, mut linked) =
        (Runner::new(&army, 1, VIEWERS)?, Runner::new(&army.with_gates(64, 2, standing)?, 1, VIEWERS)?);
    interleave(rounds, [&mut || plain.turn(), &mut || linked.turn()])?;
    ensure!(visible(&linked.army) == visible(&linked.army.rebuilt()?), "updates differ from a rebuild");
    let place = if standing == Standing::OnWalls { "on walls" } else { "in the open" };
    let work = format!("Sight, {name}, with 64 linked pairs {place}, two deep");
    let row = Row::new(work, "no links", linked.timing(), plain.timing());
    Ok(row.goal(Goal::TimesTheCost(2.0)).check("the bits of a rebuild"))
}

fn visible(army: &Army) -> Vec<bool> {
    army.sight().to_bytes().into_iter().map(|state| state == CellState::Visible as u8).collect()
}

/// Whole packets, headers included, while every viewer walks a cell on each tick.
fn delta_size(name: &str, map: &Map) -> Result<Row> {
    const TICKS: usize = 40;
    let mut army = Army::new(map.clone(), VIEWERS, SYNC_RADIUS)?;
    let (mut sender, mut receiver) = (SightSender::new(TEAM), SightReceiver::new());
    let mut send = |army: &Army, tick: usize| -> Result<usize> {
        let packet = sender.packet(&army.vision, tick as u64);
        receiver.receive(&packet)?;
        sender.acknowledge(&receiver.acknowledgement())?;
        ensure!(receiver.sight() == Some(army.sight()), "the client's sight differs from the server's");
        Ok(packet.len())
    };
    send(&army, 0)?;
    let (mut ours, mut deflated) = (0, 0);
    for tick in 1..=TICKS {
        let (before, movers) = (visible(&army), army.walk(VIEWERS));
        army.update(&movers)?;
        ours += send(&army, tick)?;
        let changed: Vec<bool> = visible(&army).iter().zip(before).map(|(now, before)| now ^ before).collect();
        let pack = |bits: &[bool]| bits.iter().rev().fold(0, |byte, &bit| byte << 1 | u8::from(bit));
        deflated += miniz_oxide::deflate::compress_to_vec(&changed.chunks(8).map(pack).collect::<Vec<_>>(), 9).len();
    }
    let costs = [ours, deflated].map(|bytes| (bytes / TICKS) as f64);
    let (work, against) = (format!("Sight deltas, {name}, radius 12"), "the changed bits deflated at level 9");
    let row = Row::of_costs(work, against, costs, |bytes| format!("{bytes} bytes"));
    Ok(row.goal(Goal::TimesTheCost(0.8)).check("the client has the server's bits"))
}

fn memory() -> Result<Row> {
    let bytes = heap::peak_bytes(|| {
        let mut army = Army::new(generated_map(4096)?, 10_000, RADIUS)?;
        (0..5).try_for_each(|_| {
            let movers = army.walk(10_000);
            army.update(&movers)
        })
    })?;
    let (megabytes, work) = (bytes as f64 / 1e6, "Peak heap, 10,000 viewers of radius 32 on 4096×4096");
    let row = Row::of_costs(work, "its budget", [megabytes, 100.0], |megabytes| format!("{megabytes:.1} MB"));
    Ok(row.goal(Goal::TimesTheCost(1.0)))
}
