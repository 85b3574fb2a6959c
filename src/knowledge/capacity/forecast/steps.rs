//! Finds the days on which traffic jumped to another level, as when a producer is added. A jump is no trend.
//!
//! After a step, seven days in a row differ from a week earlier, and all by as much.

use super::series::{Point, WEEK, median, noise, weekly_changes};

/// A jump that has lasted fewer days may be a spike.
const LEAST_DAYS: usize = 4;
/// As the logarithm of the ratio.
const LEAST_JUMP: f64 = 0.05;
/// Times the noise of one day. The median of a week's changes seldom strays this far by chance.
const LEAST_JUMP_IN_NOISE: f64 = 2.5;
/// This many more steps up than down are growth that comes in stages.
const STAIRCASE: f64 = 3.0;

struct Step {
    day: i32,
    /// The logarithm of the new level over the old.
    jump: f64,
}

/// Brings the days before each step to the level after it, and numbers the stretches between steps.
pub fn level_out(points: &mut [Point]) {
    let steps = find(points);
    if steps.iter().map(|step| step.jump.signum()).sum::<f64>() >= STAIRCASE {
        return;
    }
    for Step { day, jump } in steps {
        for point in points.iter_mut() {
            if point.day < day {
                point.value *= jump.exp();
            } else {
                point.stretch += 1;
            }
        }
    }
}

/// The clearest comes first.
fn find(points: &[Point]) -> Vec<Step> {
    let mut changes = weekly_changes(points);
    let least = LEAST_JUMP.max(LEAST_JUMP_IN_NOISE * noise(&changes));
    let usual = median(changes.iter().map(|&(_, change)| change).collect()).unwrap_or(0.0);
    changes.iter_mut().for_each(|(_, change)| *change -= usual);

    let mut steps = Vec::new();
    while let Some(step) = clearest(&changes, least) {
        changes.retain(|(day, _)| !(step.day..step.day + WEEK).contains(day));
        steps.push(step);
    }
    steps
}

fn clearest(changes: &[(i32, f64)], least: f64) -> Option<Step> {
    let candidates = changes.iter().enumerate().filter_map(|(index, &(day, _))| {
        let week = || changes[index..].iter().take_while(|(later, _)| *later < day + WEEK).map(|&(_, change)| change);
        if week().filter(|change| change.abs() > least).count() < LEAST_DAYS {
            return None;
        }
        let jump = median(week().collect()).filter(|jump| jump.abs() > least)?;
        let explained: f64 = week().map(|change| change.abs() - (change - jump).abs()).sum();
        Some((explained, Step { day, jump }))
    });
    candidates.max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, step)| step)
}
