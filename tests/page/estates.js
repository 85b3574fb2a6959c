// Made-up estates, and made-up measurements of them.

const FIRST_SAMPLE = Date.UTC(2026, 4, 4) / 1000;
const HOURS = 150 * 24;

/** Each topic's owner, its rate at first in MB/s, and the share by which that grows each day. */
const SHOP = /** @type {const} */ ([
  ["clicks", "analytics", 3.4, 0.0052],
  ["searches", "search", 1.5, 0.003],
  ["orders", "checkout", 0.9, 0.002],
  ["payments", "checkout", 0.3, 0.002],
]);

/**
 * @param {(typeof SHOP)[number]} topic
 * @returns A counter as Prometheus gives it, with a daily and a weekly rhythm, and some unevenness.
 */
function bytesIn([topic, , megabytes, growth]) {
  let total = 0;
  const values = Array.from({ length: HOURS + 1 }, (_, hour) => {
    const day = Math.floor(hour / 24);
    const rhythm = (day % 7 < 5 ? 1.02 : 0.95) * (1 + 0.3 * Math.sin((hour * Math.PI) / 12));
    const unevenness = 1 + 0.03 * Math.sin(day * day) + 0.02 * Math.sin(day / 5);
    total += 3600e6 * megabytes * (1 + growth) ** day * rhythm * unevenness;
    return [FIRST_SAMPLE + 3600 * hour, total.toFixed(0)];
  });
  return { metric: { __name__: "kafka_server_brokertopicmetrics_bytesin_total", instance: "b1", topic }, values };
}

/** A cluster whose disks will fill in about two months, with five months of history. */
export const growingShop = {
  hcl: `
    cluster "msk" "shop" {
      region          = "us-east-1"
      zones           = ["us-east-1a", "us-east-1b", "us-east-1c"]
      instance_type   = "kafka.m7g.large"
      brokers         = 6
      kafka_version   = "3.9.x"
      disk_per_broker = "750GiB"
    }
    topic "all" {
      for_each   = ${JSON.stringify(Object.fromEntries(SHOP.map(([topic, owner]) => [topic, owner])))}
      name       = each.key
      owner      = each.value
      cluster    = cluster.shop
      partitions = 12
      configs    = { "retention.ms" = 24 * 3600 * 1000 }
    }`,
  metrics: JSON.stringify({ status: "success", data: { resultType: "matrix", result: SHOP.map(bytesIn) } }),
};

/**
 * @param {number} count A multiple of 100.
 * @returns {string} A cluster of 30 brokers, where topic `tN` takes N + 1 kB/s and belongs to `team` N mod 40.
 */
export function manyTopics(count) {
  return `
    cluster "msk" "c" {
      region          = "us-east-1"
      instance_type   = "kafka.m7g.4xlarge"
      brokers         = 30
      kafka_version   = "3.9.x"
      disk_per_broker = "8000GiB"
    }
    topic "t" {
      for_each   = toset(flatten([for a in range(${count / 100}) : [for b in range(100) : tostring(a * 100 + b)]]))
      name       = "t\${each.key}"
      cluster    = cluster.c
      partitions = 1
      configs    = { "retention.ms" = 60000 }
      owner      = "team\${each.key % 40}"
      traffic {
        produce = "\${each.key + 1}kB/s"
      }
    }
    topic "idle" {
      cluster    = cluster.c
      partitions = 1
    }`;
}
