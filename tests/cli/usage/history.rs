//! Each day's figures: how imports add up, and what plans take from them.

use serde_json::{Value, json};

use super::{USAGE, first_topic};
use crate::forecasts::{MB, START, export, import};
use crate::support::*;

fn repo() -> Repo {
    Repo::applied(&(msk(3, "") + &topic("t", 6, "")))
}

/// Every day that the file has of `t`, as it is written.
fn days(repo: &Repo) -> Vec<String> {
    let earlier = repo.read_json(USAGE)["earlier_days"]["topics"]["msk/c"]["t"].clone();
    let months = [earlier, first_topic(repo, "msk/c")["days"].clone()];
    let texts = months.iter().filter_map(Value::as_object).flat_map(|months| months.values());
    texts.flat_map(|month| text(month).split(' ')).map(str::to_owned).collect()
}

fn produce(repo: &Repo) -> Value {
    first_topic(repo, "msk/c")["produce"].clone()
}

#[test]
fn imports_add_up_to_the_same_days_in_any_order() {
    let rate = |day: f64| MB * (1.0 + day.floor()) * if day.fract() < 0.5 { 1.0 } else { 3.0 };
    let whole = repo();
    import(&whole, 0..45, rate);
    assert_eq!([&days(&whole)[0], &days(&whole)[44]], ["2M/3M", "90M/135M"]);

    let pieces = repo();
    for span in [20..34, 31..45, 0..14, 10..24] {
        import(&pieces, span, rate);
    }
    assert_eq!(days(&pieces), days(&whole));
}

#[test]
fn plans_use_the_newest_fourteen_days_however_they_came() {
    let rate = |day: f64| {
        MB * if day < 10.0 {
            50.0
        } else if (20.0..21.0).contains(&day) {
            16.0
        } else {
            2.0
        }
    };
    let at_once = repo();
    import(&at_once, 0..30, rate);
    assert_eq!(produce(&at_once), json!({ "peak": "16MB/s", "mean": "3MB/s" }));

    let nightly = repo();
    import(&nightly, 0..14, rate);
    for day in (14..30).step_by(2) {
        import(&nightly, day..day + 2, rate).never_says("were kept");
    }
    assert_eq!(produce(&nightly), produce(&at_once));
    import(&nightly, 30..35, rate);
    assert_eq!(produce(&nightly)["peak"], "2MB/s");
}

#[test]
fn a_day_is_never_lowered_and_counts_only_if_it_is_whole() {
    let repo = repo();
    import(&repo, 0..3, |_| 9.0 * MB);
    import(&repo, 0..3, |_| MB);
    let mut partial = export(3..6, &[("t", &|_| MB)]);
    partial["isPartial"] = true.into();
    let mut losing_a_broker = export(6..16, &[("t", &|_| 3.0 * MB)]);
    losing_a_broker["data"]["result"][0]["values"].as_array_mut().unwrap().truncate(8 * 24 + 1);
    let mut half_a_day = export(20..21, &[("t", &|_| MB)]);
    for series in half_a_day["data"]["result"].as_array_mut().unwrap() {
        series["values"].as_array_mut().unwrap().truncate(13);
    }
    for answer in [partial, losing_a_broker, half_a_day] {
        repo.write("metrics.json", answer.to_string());
        repo.ok("import metrics.json");
    }
    assert_eq!(days(&repo), [["9M/9M"; 3].as_slice(), &["-"; 3], &["3M/3M"; 8]].concat());
}

#[test]
fn a_night_changes_one_line_and_the_oldest_months_go() {
    let repo = repo();
    import(&repo, 0..500, |_| MB);
    assert!((400..431).contains(&days(&repo).len()));
    let before = repo.read(USAGE);
    import(&repo, 487..501, |_| MB);
    let after = repo.read(USAGE);
    assert_eq!(before.lines().count(), after.lines().count());
    assert_eq!(before.lines().zip(after.lines()).filter(|(old, new)| old != new).count(), 1);
}

#[test]
fn queues_and_functions_have_days_too() {
    let times: Vec<i64> = (0..48).map(|hour| START + hour * 3_600).collect();
    let series = |label: &str, first_day: u32, second_day: u32| {
        let values = [[first_day; 24], [second_day; 24]].concat();
        json!({ "Label": label, "Timestamps": times, "Values": values })
    };
    let repo = Repo::empty();
    let results = [series("NumberOfMessagesSent jobs", 3_600, 36_000), series("Duration e", 250, 1_500)];
    repo.write("metrics.json", json!({ "MetricDataResults": results }).to_string());
    repo.ok("import metrics.json");
    let file = repo.read_json(USAGE);
    assert_eq!(file["queues"][0]["days"], json!({ "2026-03-01": "1/1 10/10" }));
    assert_eq!(file["functions"][0]["days"], json!({ "2026-03-01": "250/250 1.5k/1.5k" }));
}

#[test]
fn damaged_days_are_refused() {
    let repo = repo();
    import(&repo, 0..40, |_| MB);
    let whole = repo.read(USAGE);
    for (old, new) in [("1M/1M", "1M"), ("1M/1M", "2M/1M"), ("1M/1M", "NaN/1M"), ("\"2026-03-01\"", "\"2026-03-09\"")] {
        repo.write(USAGE, whole.replacen(old, new, 1));
        repo.fails("plan").says("has days that aren't in order");
    }
    repo.write(USAGE, whole.replacen("\"2026-03-01\"", "\"March\"", 1));
    repo.fails("plan").says("is not a date");
}
