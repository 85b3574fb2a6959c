"""One template of 500 resources, planned by brokerplan and linted by cfn-lint, in turns.

pip install -r benches/requirements.txt
python benches/against_cfn_lint.py
"""

from commands import PLAN, build, measure, row, shown, table

FUNCTIONS = 100

HEAD = """\
Parameters:
  Cluster:
    Type: String
  Role:
    Type: String
Resources:
"""

# Five resources: a function that reads a topic and a queue.
SERVICE = """\
  Topic{n}:
    Type: AWS::MSK::Topic
    Properties:
      ClusterArn: !Ref Cluster
      TopicName: topic-{n}
      PartitionCount: 12
      ReplicationFactor: 3
  Queue{n}:
    Type: AWS::SQS::Queue
    Properties:
      VisibilityTimeout: 180
  Function{n}:
    Type: AWS::Lambda::Function
    Properties:
      Code:
        S3Bucket: code
        S3Key: function-{n}.zip
      Handler: app.handler
      Runtime: python3.13
      Role: !Ref Role
      Timeout: 30
  FromTopic{n}:
    Type: AWS::Lambda::EventSourceMapping
    Properties:
      FunctionName: !Ref Function{n}
      EventSourceArn: !Ref Cluster
      Topics: [topic-{n}]
      StartingPosition: LATEST
      BatchSize: {batch}
  FromQueue{n}:
    Type: AWS::Lambda::EventSourceMapping
    Properties:
      FunctionName: !Ref Function{n}
      EventSourceArn: !GetAtt Queue{n}.Arn
"""


def template(batch: int) -> str:
    return HEAD + "".join(SERVICE.format(n=n, batch=batch) for n in range(FUNCTIONS))


def main() -> None:
    build()
    files = {"template.yaml": template(batch=200), "deployed.yaml": template(batch=100)}
    alone = [*PLAN, "--cloudformation", "template.yaml"]
    commands = {
        "`cfn-lint`": ["cfn-lint", "--non-zero-exit-code", "error", "--template", "template.yaml"],
        "`plan --cloudformation`": alone,
        "the same, with `--deployed`": [*alone, "--deployed", "deployed.yaml"],
    }
    usages = measure(*((command, files) for command in commands.values()), runs=5)
    theirs = usages[0]
    table("500 resources", "time", "memory", "times as fast", "share of the memory")
    for name, usage in zip(commands, usages, strict=True):
        speed, share = theirs.seconds / usage.seconds, usage.megabytes / theirs.megabytes
        row(name, shown(usage), f"{usage.megabytes:.0f} MB", f"{speed:.0f}", f"{share:.0%}")


if __name__ == "__main__":
    main()
