//! The back-test: forecasts from made-up histories, against the levels that those were made from.

use std::f64::consts::TAU;

use fastrand::Rng;

use super::series::median;
use super::trend::{Case, Level, Trend};

const SEEDS: u64 = 200;
const HISTORY_DAYS: [i32; 2] = [28, 112];
const DAYS_AHEAD: i32 = 90;

/// A level for each day, where day 0 is the newest of the history.
type Truth = Box<dyn Fn(f64) -> f64>;

struct Kind {
    name: &'static str,
    truth: fn(&mut Rng, i32) -> Truth,
    /// The standard deviation of a day.
    noise: f64,
    /// How much of one day's noise is left on the next.
    memory: f64,
    weekend: f64,
}

const FLAT: Kind = Kind { name: "Flat", truth: |_, _| Box::new(|_| 1.0), noise: 0.05, memory: 0.0, weekend: 1.0 };
const KINDS: [Kind; 7] = [
    FLAT,
    Kind { name: "Linear", truth: linear, ..FLAT },
    Kind { name: "Compounding", truth: compounding, ..FLAT },
    Kind { name: "Weekly", truth: linear, weekend: 0.4, ..FLAT },
    Kind { name: "Stepped", truth: stepped, ..FLAT },
    Kind { name: "Noisy", truth: linear, noise: 0.2, ..FLAT },
    Kind { name: "Wandering", truth: linear, memory: 0.8, ..FLAT },
];

fn between(random: &mut Rng, least: f64, most: f64) -> f64 {
    least + random.f64() * (most - least)
}

fn linear(random: &mut Rng, _: i32) -> Truth {
    let rate = between(random, 0.002, 0.007);
    Box::new(move |day| 1.0 + rate * day)
}

fn compounding(random: &mut Rng, _: i32) -> Truth {
    let rate = between(random, 0.003, 0.012);
    Box::new(move |day| (rate * day).exp())
}

fn stepped(random: &mut Rng, days: i32) -> Truth {
    let step = f64::from(-random.i32(7..days - 7));
    let times = between(random, 1.3, 2.5);
    Box::new(move |day| if day < step { 1.0 } else { times })
}

fn normal(random: &mut Rng) -> f64 {
    (-2.0 * (1.0 - random.f64()).ln()).sqrt() * (TAU * random.f64()).cos()
}

impl Kind {
    /// Every history has a day of three times the traffic, and lacks three days in a row.
    fn history(&self, random: &mut Rng, days: i32, truth: &Truth) -> Vec<(i32, f64)> {
        let spike = -random.i32(0..days);
        let gap = -random.i32(3..days);
        let first_weekday = random.i32(0..7);
        let mut stray = normal(random);
        let mut history = Vec::new();
        for day in 1 - days..=0 {
            stray = self.memory * stray + (1.0 - self.memory.powi(2)).sqrt() * normal(random);
            let rhythm = if (day + first_weekday).rem_euclid(7) < 2 { self.weekend } else { 1.0 };
            let usual = truth(day.into()) * rhythm * 7.0 / (5.0 + 2.0 * self.weekend) * (self.noise * stray).exp();
            if !(gap..gap + 3).contains(&day) {
                history.push((day, if day == spike { 3.0 * usual } else { usual }));
            }
        }
        history
    }

    /// The median error, and how often the truth was within the range, both in percent.
    fn score(&self, days: i32) -> (f64, f64) {
        let mut errors = Vec::new();
        let mut within = 0;
        for seed in 0..SEEDS {
            let mut random = Rng::with_seed(seed);
            let truth = (self.truth)(&mut random, days);
            let trend = fit(self.history(&mut random, days, &truth));
            let forecast = |case| trend.on(DAYS_AHEAD.into(), case);
            let actual = truth(DAYS_AHEAD.into());
            errors.push((forecast(Case::Expected) / actual - 1.0).abs());
            within += u32::from((forecast(Case::Low)..=forecast(Case::High)).contains(&actual));
        }
        (median(errors).unwrap() * 100.0, f64::from(within) * 100.0 / SEEDS as f64)
    }
}

fn fit(history: impl IntoIterator<Item = (i32, f64), IntoIter: DoubleEndedIterator>) -> Trend {
    Trend::of(history.into_iter(), Level::MeanDay).unwrap()
}

#[test]
fn the_manual_has_the_error_and_the_coverage_of_the_back_test() {
    let mut table = String::new();
    for kind in KINDS {
        let [short, long] = HISTORY_DAYS.map(|days| kind.score(days));
        let cells = [short, long].map(|(error, within)| format!("{error:.0}% | {within:.0}%"));
        table += &format!("| {} | {} |\n", kind.name, cells.join(" | "));
        assert!(long.0 < 12.0 && long.1 >= 80.0, "{table}");
        assert!(short.0 < 35.0 && short.1 >= 80.0, "{table}");
    }
    let manual = include_str!("../../../../docs/reference/forecasts.md");
    assert!(manual.contains(&table), "the manual should have\n{table}");
}

#[track_caller]
fn assert_forecasts(days: i32, level: impl Fn(f64) -> f64, in_a_month: f64) {
    let forecast = fit((1 - days..=0).map(|day| (day, level(day.into())))).on(30.0, Case::Expected);
    assert!((forecast / in_a_month - 1.0).abs() < 0.05, "{forecast}");
}

#[test]
fn two_clean_weeks_are_enough() {
    assert_forecasts(14, |day| 1.0 + day / 50.0, 1.6);
    assert_forecasts(14, |day| if day == -2.0 { 9.0 } else { 1.0 + day / 1e9 }, 1.0);
    assert!(Trend::of((0..13).map(|day| (day, 1.0)), Level::MeanDay).is_none());
}

#[test]
fn growth_that_began_lately_is_not_diluted() {
    assert_forecasts(112, |day| (2.0 + day / 35.0).max(1.0), 2.86);
}

#[test]
fn a_step_or_a_busy_week_is_no_trend_but_a_staircase_is() {
    assert_forecasts(112, |day| if day > -5.0 { 2.0 } else { 1.0 }, 2.0);
    assert_forecasts(56, |day| if (-12.0..-5.0).contains(&day) { 3.0 } else { 1.0 }, 1.0);
    let staircase = fit((0..112).map(|day| (day, f64::from(2 + day / 25))));
    assert!(staircase.on(200.0, Case::Expected) > 8.0, "{staircase:?}");
}

#[test]
fn what_falls_or_is_idle_stays_where_it_is() {
    assert_forecasts(60, |day| 1.0 - day / 100.0, 1.0);
    assert_eq!(fit((0..30).map(|day| (day, 0.0))).on(90.0, Case::High), 0.0);
    assert_forecasts(56, |day| if day % 7.0 == 0.0 { 7.0 } else { 0.0 }, 1.0);
}
