"""Starts `newsglass sentences` as an Amazon SageMaker Processing job. Other options go to that command."""

import argparse
import uuid

import boto3

INPUT, OUTPUT = "/opt/ml/processing/input", "/opt/ml/processing/output"


def request(job, options):
    # Sharded by key, each machine gets its own share of the files.
    source = {"S3Uri": job.input, "LocalPath": INPUT, "S3DataDistributionType": "ShardedByS3Key"}
    # Uploading at the end keeps half-written files out of the bucket.
    target = {"S3Uri": job.output, "LocalPath": OUTPUT, "S3UploadMode": "EndOfJob"}
    machines = {"InstanceCount": job.machines, "InstanceType": job.machine_type, "VolumeSizeInGB": job.disk}
    return {
        "ProcessingJobName": f"newsglass-sentences-{uuid.uuid4().hex[:12]}",
        "RoleArn": job.role,
        # The API refuses an empty list of arguments.
        "AppSpecification": {"ImageUri": job.image} | ({"ContainerArguments": options} if options else {}),
        "ProcessingInputs": [
            {"InputName": "paragraphs", "S3Input": source | {"S3DataType": "S3Prefix", "S3InputMode": "File"}}
        ],
        "ProcessingOutputConfig": {"Outputs": [{"OutputName": "sentences", "S3Output": target}]},
        "ProcessingResources": {"ClusterConfig": machines},
        "StoppingCondition": {"MaxRuntimeInSeconds": 6 * 3600},
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    parser.add_argument("input", help="s3://BUCKET/PREFIX/ with text files")
    parser.add_argument("output", help="s3://BUCKET/PREFIX/ for the sentences")
    parser.add_argument("--image", required=True, help="the container image in Amazon ECR")
    parser.add_argument("--role", required=True, help="the ARN of a SageMaker execution role")
    parser.add_argument("--machines", type=int, default=1)
    parser.add_argument("--machine-type", default="ml.c5.2xlarge")
    parser.add_argument("--disk", type=int, default=30, help="GB on each machine, for its input and its output")
    started = boto3.client("sagemaker").create_processing_job(**request(*parser.parse_known_args()))
    print(started["ProcessingJobArn"])


if __name__ == "__main__":
    main()
