import gzip
import json
import os
import runpy
import sys
from pathlib import Path

import boto3
import pytest
from botocore.stub import Stubber
from moto.server import ThreadedMotoServer

from newsglass import InputError
from newsglass.cli import main
from newsglass.text.sentences.engines import Engine

TEXT = "Мост открыли. Проф. Орлова довольна!\r\n\r\nThe bridge is open. Mr. Lee crossed it.\n"
LINES = "Мост открыли.\nПроф. Орлова довольна!\nThe bridge is open.\nMr. Lee crossed it.\n"
SAGEMAKER = Path(__file__).parents[2] / "deploy/sagemaker"


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    """Runs the command in this process and in `tmp_path`, and gives its status, output and messages."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["newsglass", "--home", "home", *map(str, arguments)])
        with pytest.raises(SystemExit) as ended:
            main()
        return ended.value.code, *capsys.readouterr()

    return run


def write(name, content=TEXT):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_bytes(content.encode() if isinstance(content, str) else content)


def read(name):
    return Path(name).read_bytes().decode()


def test_a_long_pipe_keeps_its_order_on_several_cores(program):
    lines = [f"This is sentence number {number} of a rather long file that goes on and on." for number in range(50_000)]
    text = "\n".join(" ".join(lines[at : at + 5]) for at in range(0, len(lines), 5))
    done = program("sentences", input=text, env=os.environ | {"NEWSGLASS_WORKERS": "2"})
    assert done.stdout.splitlines() == lines


@pytest.mark.parametrize("separator", [" ", "\n"])
def test_the_cuts_between_blocks_do_not_show(run, monkeypatch, separator):
    monkeypatch.setattr(Engine, "chars_at_once", 1000)
    monkeypatch.setenv("NEWSGLASS_WORKERS", "1")
    halves = [
        "The council has asked for a report from Mr.",
        "Lee about the state of the bridge and the",
        "road near it.",
    ]
    write("a.txt", separator.join(halves * 200))
    assert run("sentences", "a.txt")[1].splitlines() == [" ".join(halves)] * 200


@pytest.mark.parametrize(
    "content",
    [TEXT.encode("utf-8-sig"), TEXT.encode("utf-16"), gzip.compress(TEXT.encode()), TEXT.replace(" ", "\xa0") + "\0"],
    ids=["mark", "utf-16", "gzip", "no-break spaces"],
)
def test_a_file_is_read_however_it_was_saved(run, content):
    write("a.txt", content)
    assert run("sentences", "a.txt") == (0, LINES, "")


def test_a_folder_is_mirrored_and_only_new_work_is_done_again(run):
    write("in/a.txt")
    write("in/2024/b.txt.gz", gzip.compress(TEXT.encode()))
    write("in/.DS_Store", b"\0")
    write("in/out/a.txt.x1.partial", "left by a killed run")
    assert run("sentences", "in", "in/out")[0] == 0
    assert sorted(path.as_posix() for path in Path("in/out").rglob("*.*")) == ["in/out/2024/b.txt.gz", "in/out/a.txt"]
    assert gzip.decompress(Path("in/out/2024/b.txt.gz").read_bytes()).decode() == read("in/out/a.txt") == LINES
    assert "written: 0, already finished: 2" in run("sentences", "in", "in/out")[2]
    write("in/a.txt", "Changed. Again.")
    os.utime("in/out/a.txt", (0, 0))
    assert "written: 1, already finished: 1" in run("sentences", "in", "in/out")[2]
    assert read("in/out/a.txt") == "Changed.\nAgain.\n"
    assert "written: 2" in run("sentences", "in", "in/out", "--force")[2]


def test_a_damaged_file_is_named_and_leaves_no_output(run):
    write("in/a.txt.gz", gzip.compress(TEXT.encode() * 9000)[:-30])
    write("in/b.txt")
    status, _, messages = run("sentences", "in", "out")
    assert (status, [path.name for path in Path("out").iterdir()]) == (1, ["b.txt"])
    assert "a.txt.gz is damaged" in messages


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["in/a.txt", "in/../in/a.txt"], "would replace the input"),
        (["in/a.txt", "in"], "would replace the input"),
        (["in", "."], "holds the input"),
        (["in", "rows.jsonl"], "is a file"),
        (["missing.txt", "out.txt"], "does not exist"),
        (["missing/"], "does not exist"),
        (["rows.jsonl"], "not plain text"),
        (["in", "--engine", "nltk"], "not an engine"),
        (["in", "--language", "klingon"], "not a known language"),
    ],
)
def test_bad_usage_exits_2_and_changes_nothing(run, arguments, message):
    write("in/a.txt")
    write("rows.jsonl", '{"text": "One."}')
    status, output, messages = run("sentences", *arguments)
    assert (status, output, read("in/a.txt"), sorted(os.listdir())) == (2, "", TEXT, ["in", "rows.jsonl"])  # noqa: PTH208
    assert message in messages


def test_any_spacy_pipeline_can_do_the_splitting(run):
    import spacy

    pipeline = spacy.blank("en")
    pipeline.to_disk("blank")
    pipeline.add_pipe("sentencizer", config={"punct_chars": [";"]})
    pipeline.to_disk("semicolons")
    write("a.txt", "One. Two; three\nFour")
    assert run("sentences", "a.txt", "--engine", "spacy:semicolons")[1] == "One. Two;\nthree\nFour\n"
    assert "finds no sentences" in run("sentences", "a.txt", "--engine", "spacy:blank")[2]
    assert "spacy download absent" in run("sentences", "a.txt", "--engine", "spacy:absent")[2]


def test_a_missing_extra_gives_its_install_command(run, monkeypatch):
    monkeypatch.setitem(sys.modules, "spacy", None)
    monkeypatch.setitem(sys.modules, "boto3", None)
    monkeypatch.delitem(sys.modules, "newsglass.pipeline.splitting.s3", raising=False)
    with pytest.raises(InputError, match=r'pip install "newsglass\[spacy\]"'):
        Engine("spacy:any")
    assert 'pip install "newsglass[s3]"' in run("sentences", "s3://news/a.txt")[2]


def test_a_selection_is_exported_as_lines_or_as_a_table(workspace, add, run):
    add(workspace, [{"title": "Flood", "text": "The dam held. Mr. Lee left."}, {"text": "Nothing happened here."}])
    workspace.analyze()
    assert run("export", "sentences", "--query", "dam")[1] == "Flood\nThe dam held.\nMr. Lee left.\n"
    assert workspace.select().export("sentences", "all.txt.gz") == 4
    assert gzip.decompress(Path("all.txt.gz").read_bytes()).endswith(b"left.\nNothing happened here.\n")
    workspace.select("dam").export("sentences", "dam.jsonl")
    assert json.loads(read("dam.jsonl").splitlines()[1]) == {"document": 1, "text": "The dam held."}


@pytest.fixture
def aws(monkeypatch, tmp_path):
    """A moto server on loopback, and no way to reach any other."""
    server = ThreadedMotoServer("127.0.0.1", 0, verbose=False)
    server.start()
    for name in [name for name in os.environ if name.startswith("AWS_") or name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)
    variables = dict.fromkeys(["ACCESS_KEY_ID", "SECRET_ACCESS_KEY"], "dummy")
    variables |= dict.fromkeys(["CONFIG_FILE", "SHARED_CREDENTIALS_FILE"], str(tmp_path / "none"))
    variables |= {"EC2_METADATA_DISABLED": "true", "DEFAULT_REGION": "us-east-1"}
    for name, value in (variables | {"ENDPOINT_URL": f"http://127.0.0.1:{server.get_host_and_port()[1]}"}).items():
        monkeypatch.setenv(f"AWS_{name}", value)
    monkeypatch.setattr(boto3, "DEFAULT_SESSION", None)
    yield
    server.stop()


def test_s3_serves_as_input_and_as_output(aws, run):
    bucket = boto3.resource("s3").create_bucket(Bucket="news")
    for key, body in {"in/": "", "in/a.txt": TEXT, "inner.txt": "No.", "odd/../../up.txt": TEXT}.items():
        bucket.put_object(Key=key, Body=body.encode())
    bucket.put_object(Key="in/2024/b.gz", Body=gzip.compress(TEXT.encode()))
    assert run("sentences", "s3://news/in", "s3://news/out")[0] == 0
    assert [item.key for item in bucket.objects.filter(Prefix="out")] == ["out/2024/b.gz", "out/a.txt"]
    assert gzip.decompress(bucket.Object("out/2024/b.gz").get()["Body"].read()).decode() == LINES
    assert "already finished: 2" in run("sentences", "s3://news/in/", "s3://news/out/")[2]
    assert run("sentences", "s3://news/in/a.txt")[:2] == (0, LINES)
    for address in ("s3://news/absent.txt", "s3://news/absent/", "s3://absent/a.txt"):
        assert run("sentences", address)[0] == 2
    assert "would be written outside" in run("sentences", "s3://news/odd", "deep/er")[2]


def test_the_sagemaker_request_is_valid_and_its_container_does_the_job(aws, run, monkeypatch):
    client, requests = boto3.client("sagemaker"), []
    client.meta.events.register("provide-client-params.*.*", lambda params, **_: requests.append(params))
    monkeypatch.setattr(boto3, "client", lambda service: client)
    options = ["--image", "sentences:1", "--role", "arn:aws:iam::123456789012:role/news", "--machines", "4"]
    monkeypatch.setattr(sys, "argv", ["launch.py", "s3://news/in/", "s3://news/out/", *options, "--language", "ru"])
    with Stubber(client) as stub:
        stub.add_response("create_processing_job", {"ProcessingJobArn": "arn"})
        runpy.run_path(str(SAGEMAKER / "launch.py"), run_name="__main__")
    (request,) = requests
    source = request["ProcessingInputs"][0]["S3Input"]
    target = request["ProcessingOutputConfig"]["Outputs"][0]["S3Output"]
    assert source["S3DataDistributionType"] == "ShardedByS3Key"
    _, *entry_point = json.loads(read(SAGEMAKER / "Dockerfile").partition("ENTRYPOINT")[2])
    line = [word.removeprefix("/") for word in entry_point + request["AppSpecification"]["ContainerArguments"]]
    Path(f".{source['LocalPath']}").mkdir(parents=True)
    assert run(*line)[0] == 0, "a machine may get no files"
    write(f".{source['LocalPath']}/2024/a.txt")
    assert run(*line)[0] == 0
    assert read(f".{target['LocalPath']}/2024/a.txt") == LINES
