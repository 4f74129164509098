import logging
import subprocess
import sys
import threading
from base64 import b64decode

import pytest

from newsglass.delivery.message import Message
from newsglass.delivery.outbox import enqueue
from newsglass.errors import InputError, NewsglassError
from newsglass.store.records.models import Channel


def test_a_message_arrives_once_as_text_and_with_its_files(crawling, mailbox, hook):
    channels = [crawling.channels.add(name, to.address).id for name, to in {"Mail": mailbox, "Hook": hook}.items()]
    message = Message(
        "Паводок\nBcc: x@example.org", "<b>1 < 2</b>", data={"n": 1}, attachments={"отчёт.xlsx": b"\0\xff"}
    )
    enqueue(channels, message, "once")
    enqueue(channels, message, "once")
    assert str(crawling.channels.send()) == "2 sent, 0 waiting"
    [mail], [posted] = mailbox.accepted, hook.accepted
    assert (mail["Subject"], mail["Bcc"]) == ("Паводок Bcc: x@example.org", None)
    assert "<b>1 < 2</b>" in mail.get_body(["plain"]).get_content()
    assert not (html := mail.get_body(["html"])) or "<b>" not in html.get_content()
    assert [(part.get_filename(), part.get_content()) for part in mail.iter_attachments()] == [
        ("отчёт.xlsx", b"\0\xff")
    ]
    assert (posted["key"], posted["n"], b64decode(posted["attachments"][0]["base64"])) == ("once", 1, b"\0\xff")


def test_a_refused_message_waits_and_no_secret_is_shown(crawling, mailbox, hook, visit, caplog):
    caplog.set_level(logging.DEBUG, "apprise")
    client = visit(crawling)
    client.post("/channels", {"name": "Hook", "address": hook.address})
    client.post("/channels", {"name": "Mail", "address": mailbox.address.replace("desk", "s3cret")})
    hook.on_arrival = mailbox.on_arrival = lambda message: False
    enqueue([1, 2], Message("Flood", "The dam has burst."))
    assert str(crawling.channels.send()) == "0 sent, 2 waiting"
    shown = client.get("/channels").text + client.post("/channels", {"test": 2}).text + repr(crawling.channels.all())
    shown += client.post("/channels", {"name": "Bad", "address": "tgram://s3cret"}).text
    assert "503" in shown
    assert "s3cret" not in shown + caplog.text
    hook.on_arrival = lambda message: True
    assert crawling.channels.send().sent == 0
    client.post("/channels", {"retry": 1})
    assert str(crawling.channels.send()) == "1 sent, 1 waiting"


def test_a_webhook_obeys_the_guard_and_other_kinds_need_an_administrator(workspace, hook, mailbox, visit):
    with pytest.raises(InputError, match="NEWSGLASS_PRIVATE_NETWORKS"):
        workspace.channels.add("Hook", hook.address)
    with pytest.raises(InputError, match="starts with"):
        workspace.channels.add("Hook", hook.address.replace("http", "json"))
    Channel.objects.create(name="Earlier", kind="webhook", address=hook.address)
    with pytest.raises(NewsglassError, match="not a public address"):
        workspace.channels.test("Earlier")
    assert hook.accepted == []
    answer = visit(workspace, "analyst").post("/channels", {"name": "Mail", "address": mailbox.address})
    assert "Only an administrator" in answer.text


def test_killing_the_sender_loses_no_message(crawling, mailbox, hook):
    titles = [f"Alert {number}" for number in range(3)]
    channels = [crawling.channels.add(name, to.address).id for name, to in {"Mail": mailbox, "Hook": hook}.items()]
    for title in titles:
        enqueue(channels, Message(title, "Something has happened."))
    for receiver in (mailbox, hook):
        killed = threading.Event()

        def kill_during_the_second(message, receiver=receiver, killed=killed):
            if len(receiver.accepted) != 1 or killed.is_set():
                return True
            sender.kill()  # noqa: B023
            killed.set()
            return False

        receiver.on_arrival = kill_during_the_second
        sender = subprocess.Popen([sys.executable, "-m", "newsglass", "--home", crawling.home, "channels", "send"])
        assert sender.wait(120) != 0
        assert killed.is_set()
    with crawling.background_jobs():
        done = threading.Event()
        hook.on_arrival = lambda message: message["title"] != titles[-1] or not done.set()
        assert done.wait(60)
    assert [mail["Subject"] for mail in mailbox.accepted] == [posted["title"] for posted in hook.accepted] == titles
