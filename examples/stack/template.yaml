Transform: AWS::Serverless-2016-10-31

Parameters:
  Cluster:
    Type: String

Globals:
  Function:
    Runtime: python3.13
    Handler: app.handler
    Timeout: 45

Resources:
  Labels:
    Type: AWS::SQS::Queue

  Shipping:
    Type: AWS::Serverless::Function
    Properties:
      CodeUri: shipping
      Events:
        Orders:
          Type: MSK
          Properties:
            Stream: !Ref Cluster
            Topics: [parcels]
            ConsumerGroupId: shipping
            StartingPosition: LATEST
        Returns:
          Type: MSK
          Properties:
            Stream: !Ref Cluster
            Topics: [returns-v2]
            StartingPosition: LATEST
        Labels:
          Type: SQS
          Properties:
            Queue: !GetAtt Labels.Arn
