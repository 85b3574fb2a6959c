//! A cluster's past and future against one limit, as series.

use foldhash::HashSet;

use super::course::{Course, Gauge, Subject};
use super::disks::Filling;
use crate::engine::report::document::Point;
use crate::knowledge::capacity::forecast::Case;
use crate::model::Cluster;
use crate::vocabulary::units::{Day, figure};

const MOST_DAYS_BACK: i32 = 400;
const LEAST_DAYS_AHEAD: u32 = 90;
const MOST_DAYS_AHEAD: u32 = 360;
const STEPS_AHEAD: u32 = 10;

/// What today's brokers would have borne. Each day is today's reading, scaled by the cluster's total on that day.
pub fn history(course: &Course, gauge: Gauge, today: Day) -> Vec<Point> {
    let Subject::Cluster { cluster, topics } = &course.subject else { return Vec::new() };
    let histories = topics.iter().filter_map(|topic| topic.history);
    let measured: HashSet<Day> = histories.flat_map(|days| days.iter().map(|daily| daily.day)).collect();
    let days: Vec<Day> =
        (-MOST_DAYS_BACK..=0).map(|back| today.plus(back)).skip_while(|day| !measured.contains(day)).collect();
    if days.is_empty() {
        return Vec::new();
    }
    let mut totals = vec![0.0; days.len()];
    let mut total_today = 0.0;
    for topic in topics {
        let (each_day, today) = share(topic, gauge, &days, cluster);
        totals.iter_mut().zip(each_day).for_each(|(total, share)| *total += share);
        total_today += today;
    }
    let scale = course.used_today(gauge) / total_today;
    let point = |(day, total): (Day, f64)| {
        let value = figure(total * scale);
        Point { day, value, low: value, high: value }
    };
    days.into_iter().zip(totals).filter(|(day, _)| measured.contains(day)).map(point).collect()
}

/// A topic's part of the cluster's total on each day, and today.
fn share(topic: &Filling, gauge: Gauge, days: &[Day], cluster: &Cluster) -> (Vec<f64>, f64) {
    match gauge {
        Gauge::Disks => (topic.held_on(days, &cluster.spec), topic.held_today(&cluster.spec)),
        Gauge::Throughput => {
            let today = topic.topic.traffic.map_or(0.0, |traffic| traffic.produce.get() as f64);
            let on = |&day| topic.history.and_then(|days| days.nearest(day)).map_or(today, |it| it.peak.into());
            (days.iter().map(on).collect(), today)
        }
    }
}

/// It goes on somewhat past `days_left`.
pub fn ahead(course: &Course, gauge: Gauge, today: Day, days_left: Option<u32>) -> Vec<Point> {
    if !matches!(course.subject, Subject::Cluster { .. }) {
        return Vec::new();
    }
    let span = (days_left.unwrap_or(0) * 3 / 2).clamp(LEAST_DAYS_AHEAD, MOST_DAYS_AHEAD);
    let point = |days: u32| {
        let [low, value, high] = [Case::Low, Case::Expected, Case::High].map(|it| figure(course.used(gauge, days, it)));
        Point { day: today.plus(days as i32), value, low, high }
    };
    (0..=STEPS_AHEAD).map(|step| point(span * step / STEPS_AHEAD)).collect()
}
