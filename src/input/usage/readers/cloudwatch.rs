//! The answer of `aws cloudwatch get-metric-data`. It has no dimensions, so each query's label must stand in for them.

use std::collections::BTreeMap;

use num_integer::Integer;
use serde::Deserialize;

use super::wire::{Number, Time, answers};
use crate::input::usage::series::{ClusterHint, Export, Flaw, Quantity, Sample, Sampling, Series, Subject};
use crate::model::{ClusterName, RegionalName};
use crate::vocabulary::phrases::quoted;

/// What only the maker of the queries knows.
#[derive(Clone, Copy, Default)]
pub struct Asked<'a> {
    pub region: Option<&'a str>,
    pub period_seconds: Option<i64>,
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Answer {
    metric_data_results: Vec<Piece>,
    next_token: Option<String>,
    #[serde(default)]
    messages: Vec<Message>,
}

/// A series, or as much of it as one page held.
#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Piece {
    #[serde(default)]
    label: String,
    #[serde(default)]
    timestamps: Vec<Time>,
    #[serde(default)]
    values: Vec<Number>,
    status_code: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Message {
    #[serde(default)]
    value: String,
}

#[derive(Default)]
struct Joined {
    samples: Vec<Sample>,
    /// Only the last piece of a whole series is `Complete`.
    is_complete: bool,
}

pub fn read(text: &str, asked: Asked, export: &mut Export) -> Result<(), String> {
    let answers: Vec<Answer> = answers(text, "answer of CloudWatch", export)?;
    if answers.last().is_some_and(|answer| answer.next_token.is_some()) {
        export.flag(Flaw::Paged, "");
    }
    let mut by_label: BTreeMap<String, Joined> = BTreeMap::new();
    for answer in answers {
        for message in &answer.messages {
            export.flag(Flaw::Warned, &message.value);
        }
        for piece in answer.metric_data_results {
            if piece.timestamps.len() != piece.values.len() {
                return Err(format!("has not one value for each timestamp in {}", quoted(&piece.label)));
            }
            let joined = by_label.entry(piece.label).or_default();
            joined.is_complete |= piece.status_code.is_none_or(|status| status == "Complete");
            let samples = piece.timestamps.iter().zip(&piece.values).map(|(time, value)| Sample::at(time.0, value.0));
            joined.samples.extend(samples);
        }
    }
    for (label, joined) in by_label {
        if !joined.is_complete {
            export.flag(Flaw::Partial, &label);
        }
        match series(&label, joined.samples, asked) {
            Ok(series) => export.add(series),
            Err(flaw) => export.flag(flaw, &label),
        }
    }
    Ok(())
}

fn series(label: &str, samples: Vec<Sample>, asked: Asked) -> Result<Series, Flaw> {
    let regional = |name: &str| RegionalName { name: name.to_owned(), region: asked.region.map(str::to_owned) };
    let words: Vec<&str> = label.split_whitespace().collect();
    let (subject, quantity, broker) = match words[..] {
        ["Duration", function] => (Subject::Function(regional(function)), Quantity::Milliseconds, ""),
        ["SentMessageSize", queue] => (Subject::Queue(regional(queue)), Quantity::RecordSize, ""),
        ["NumberOfMessagesSent", queue] => return counts(Subject::Queue(regional(queue)), samples, asked),
        ["Invocations", function] => return counts(Subject::Function(regional(function)), samples, asked),
        [metric, cluster, broker, topic] if is_broker_id(broker) => {
            let cluster = ClusterHint::Named(ClusterName::Msk(regional(cluster)));
            (Subject::Topic { cluster, name: topic.to_owned() }, kafka_quantity(metric)?, broker)
        }
        [metric, _cluster, broker] if is_broker_id(broker) && kafka_quantity(metric).is_ok() => {
            return Err(Flaw::NoTopic);
        }
        _ => return Err(Flaw::Unlabelled),
    };
    Ok(Series { subject, quantity, sampling: Sampling::MeanFrom, reporter: broker.to_owned(), samples })
}

fn counts(subject: Subject<ClusterHint>, samples: Vec<Sample>, asked: Asked) -> Result<Series, Flaw> {
    let samples = with_periods(samples, asked.period_seconds)?;
    Ok(Series { subject, quantity: Quantity::Records, sampling: Sampling::Count, reporter: String::new(), samples })
}

fn is_broker_id(word: &str) -> bool {
    word.parse::<u32>().is_ok()
}

fn kafka_quantity(metric: &str) -> Result<Quantity, Flaw> {
    match metric {
        "BytesInPerSec" => Ok(Quantity::BytesIn),
        "BytesOutPerSec" => Ok(Quantity::BytesOut),
        "MessagesInPerSec" => Ok(Quantity::Records),
        _ => Err(Flaw::OtherMetric),
    }
}

/// An answer doesn't give its period, and an idle queue skips some. The period is what divides every distance in time.
fn with_periods(mut samples: Vec<Sample>, asked: Option<i64>) -> Result<Vec<Sample>, Flaw> {
    let distances = samples.windows(2).map(|pair| (pair[0].from - pair[1].from).abs() as i64);
    let period = asked.unwrap_or_else(|| distances.fold(0, |period: i64, distance| period.gcd(&distance)));
    if period == 0 {
        return Err(Flaw::TooFewSamples);
    }
    for sample in &mut samples {
        sample.to = sample.from + period as f64;
    }
    Ok(samples)
}
