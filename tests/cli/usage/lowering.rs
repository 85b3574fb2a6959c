//! Any metrics may raise a figure, but only those that are newer and whole may lower it.

use serde_json::{Value, json};

use super::{USAGE, first_topic};
use crate::support::*;

const DAY: i64 = 86_400;
const START: i64 = 1_780_000_000 / DAY * DAY;

/// Hourly samples of the topic `t`.
#[derive(Clone, Copy)]
struct Metrics {
    metric: &'static str,
    mb_per_broker: i64,
    brokers: i64,
    first_day: i64,
    days: i64,
}

const FIRST: Metrics = Metrics { metric: "bytesin", mb_per_broker: 10, brokers: 3, first_day: 0, days: 7 };
/// The first is over 14 days old by its end.
const QUIET_AND_NEWER: Metrics = Metrics { mb_per_broker: 1, first_day: 14, ..FIRST };

impl Metrics {
    fn counter(self, labels: Value, per_second: i64) -> Value {
        let sample =
            |hour: i64| json!([START + self.first_day * DAY + hour * 3_600, (per_second * hour * 3_600).to_string()]);
        json!({ "metric": labels, "values": (0..=self.days * 24).map(sample).collect::<Vec<_>>() })
    }

    fn answer(self) -> Value {
        let name = format!("kafka_server_brokertopicmetrics_{}_total", self.metric);
        let labels = |broker| json!({ "__name__": name, "topic": "t", "instance": format!("b{broker}") });
        matrix((0..self.brokers).map(|broker| self.counter(labels(broker), self.mb_per_broker * 1_000_000)).collect())
    }
}

fn matrix(series: Vec<Value>) -> Value {
    json!({ "status": "success", "data": { "resultType": "matrix", "result": series } })
}

fn import(repo: &Repo, answer: Value) -> Run {
    repo.write("metrics.json", answer.to_string());
    repo.ok("import metrics.json")
}

fn measured(first: Metrics) -> Repo {
    let repo = Repo::applied(&(msk(3, "") + &topic("t", 6, "")));
    import(&repo, first.answer());
    repo
}

fn figure(repo: &Repo, name: &str) -> Value {
    first_topic(repo, "msk/c")[name].clone()
}

#[test]
fn what_falls_short_lowers_nothing_and_says_what_was_kept() {
    let with = |field: &str, value: Value| {
        let mut answer = QUIET_AND_NEWER.answer();
        answer[field] = value;
        answer
    };
    let mut cut_short = QUIET_AND_NEWER.answer();
    cut_short["data"]["result"][0]["values"].as_array_mut().unwrap().truncate(24);
    let repo = measured(FIRST);
    // Whole days join the history, even where they lower no figure.
    let figures = || ["produce", "period", "coverage"].map(|name| figure(&repo, name));
    let before = figures();
    for (answer, reason) in [
        (Metrics { first_day: -30, ..QUIET_AND_NEWER }.answer(), "no newer than"),
        (Metrics { first_day: 0, ..QUIET_AND_NEWER }.answer(), "no newer than"),
        (Metrics { first_day: 30, days: 2, ..QUIET_AND_NEWER }.answer(), "cover less time"),
        (Metrics { brokers: 1, ..QUIET_AND_NEWER }.answer(), "lack some brokers"),
        (Metrics { brokers: 2, ..QUIET_AND_NEWER }.answer(), "lack some brokers"),
        (cut_short, "lack some brokers"),
        (with("isPartial", json!(true)), "metrics are partial"),
        (with("warnings", json!(["a store is down"])), "metrics are partial"),
    ] {
        import(&repo, answer).says(reason).says("were kept: produce of t");
        assert_eq!(figures(), before, "{reason}");
    }
    repo.write("sheet.csv", "topic,produce,consume,record_size\nt,1KB/s,1KB/s,1MB\n");
    let whole_file = repo.read(USAGE);
    repo.ok("import sheet.csv").says("has no date");
    assert_eq!(repo.read(USAGE), whole_file);

    import(&repo, QUIET_AND_NEWER.answer()).never_says("were kept");
    assert_eq!(figure(&repo, "produce")["peak"], "3MB/s");
}

#[test]
fn it_may_still_raise_a_figure_and_sets_no_lower_bar() {
    let repo = measured(FIRST);
    import(&repo, Metrics { mb_per_broker: 50, brokers: 1, first_day: -30, days: 1, ..FIRST }.answer());
    assert_eq!(figure(&repo, "produce")["peak"], "50MB/s");
    import(&repo, Metrics { brokers: 1, days: 1, ..QUIET_AND_NEWER }.answer());
    assert_eq!(figure(&repo, "produce")["peak"], "50MB/s");
    import(&repo, QUIET_AND_NEWER.answer());
    assert_eq!(figure(&repo, "produce")["peak"], "3MB/s");
}

#[test]
fn two_newer_weeks_stand_for_any_longer_time() {
    let repo = measured(Metrics { days: 60, ..FIRST });
    import(&repo, Metrics { first_day: 60, days: 14, ..QUIET_AND_NEWER }.answer());
    assert_eq!(figure(&repo, "produce")["peak"], "3MB/s");
}

#[test]
fn a_topic_that_is_on_fewer_brokers_by_now_needs_fewer_series() {
    let repo = measured(Metrics { brokers: 6, ..FIRST });
    import(&repo, QUIET_AND_NEWER.answer());
    assert_eq!(figure(&repo, "produce")["peak"], "3MB/s");
}

#[test]
fn a_file_of_format_1_is_guarded_by_its_period_and_the_layout() {
    let repo = measured(FIRST);
    let mut file = repo.read_json(USAGE);
    file["format_version"] = 1.into();
    file["topics"]["msk/c"][0].as_object_mut().unwrap().remove("coverage").unwrap();
    repo.write(USAGE, file.to_string());
    for short in [Metrics { first_day: -7, ..QUIET_AND_NEWER }, Metrics { brokers: 1, ..QUIET_AND_NEWER }] {
        import(&repo, short.answer()).says("were kept: produce of t");
    }
    import(&repo, QUIET_AND_NEWER.answer());
    assert_eq!(figure(&repo, "produce")["peak"], "3MB/s");
}

#[test]
fn one_brokers_reads_and_records_flatter_nothing() {
    let repo = measured(FIRST);
    import(&repo, Metrics { metric: "bytesout", brokers: 1, ..FIRST }.answer()).says("kept: consume of t");
    import(&repo, Metrics { metric: "messagesin", brokers: 1, ..FIRST }.answer());
    assert_eq!([figure(&repo, "consume"), figure(&repo, "record_size")], [Value::Null, Value::Null]);
    import(&repo, Metrics { metric: "bytesout", mb_per_broker: 1, ..FIRST }.answer());
    assert_eq!(figure(&repo, "consume")["peak"], "3MB/s");
}

#[test]
fn skew_is_kept_in_the_same_way() {
    let offsets = |metrics: Metrics, rates: &[i64]| {
        let name = "kafka_topic_partition_current_offset";
        let labels = |partition: usize| json!({ "__name__": name, "topic": "t", "partition": partition.to_string() });
        matrix(rates.iter().enumerate().map(|(partition, &rate)| metrics.counter(labels(partition), rate)).collect())
    };
    // With no state, only the earlier import tells how many partitions there are.
    let repo = Repo::with(&(msk(3, "") + &topic("t", 3, "")));
    import(&repo, offsets(FIRST, &[1, 1, 8]));
    for short in [offsets(QUIET_AND_NEWER, &[1, 1]), offsets(Metrics { first_day: -7, ..FIRST }, &[1, 1, 1])] {
        import(&repo, short).says("hot_partitions of t");
        assert_eq!(figure(&repo, "hot_partitions"), json!({ "2": 0.8 }));
    }
    import(&repo, offsets(QUIET_AND_NEWER, &[1, 1, 1]));
    assert!(figure(&repo, "hot_partitions").is_null());
}

fn cloudwatch(day: u32, series: &[(&str, [u32; 2])]) -> Value {
    let times = ["09", "10"].map(|hour| format!("2026-03-{day:02}T{hour}:00:00Z"));
    let result = |(label, values): &(&str, [u32; 2])| json!({ "Label": label, "Timestamps": times, "Values": values });
    json!({ "MetricDataResults": series.iter().map(result).collect::<Vec<_>>() })
}

#[test]
fn so_are_queues_and_functions() {
    let all = |day, level: u32| {
        let labels = ["NumberOfMessagesSent jobs", "SentMessageSize jobs", "Duration e"];
        cloudwatch(day, &labels.map(|label| (label, [level * 3_600; 2])))
    };
    let repo = Repo::empty();
    import(&repo, all(10, 9));
    let before = repo.read(USAGE);
    let mut paged = all(11, 1);
    paged["NextToken"] = "more".into();
    for short in [all(9, 1), paged] {
        import(&repo, short).says("records_per_second of jobs").says("duration of e");
        assert_eq!(repo.read(USAGE), before);
    }
    import(&repo, all(11, 1));
    let file = repo.read_json(USAGE);
    assert_eq!(file["queues"][0]["produce"]["peak"], "3600B/s");
    assert_eq!(file["functions"][0]["duration"]["mean"], "3600ms");
}

#[test]
fn a_duration_counts_by_its_invocations() {
    let repo = Repo::empty();
    import(&repo, cloudwatch(1, &[("Duration e", [100, 10]), ("Invocations e", [8, 1])]));
    assert_eq!(repo.read_json(USAGE)["functions"][0]["duration"]["mean"], "90ms");
}

#[test]
fn a_first_import_that_lacks_brokers_is_not_taken_for_the_whole_load() {
    let longer =
        msk(3, r#"disk_per_broker = "16000GiB""#) + &topic("t", 6, r#"configs = { "retention.ms" = 700000000 }"#);
    for (brokers, verdict) in [(1, "unchecked"), (2, "unchecked"), (3, "safe")] {
        let repo = measured(Metrics { brokers, mb_per_broker: 1, ..FIRST });
        assert_eq!(repo.plan(&longer)["verdict"], verdict, "{brokers}");
    }
}
