"""The options that commands of several subjects take."""

from typing import Annotated

import typer

Json = Annotated[bool, typer.Option("--json", help="Print JSON, one object per line.")]
Yes = Annotated[bool, typer.Option("--yes", help="Do not ask.")]
User = Annotated[str | None, typer.Option(metavar="NAME", help="Act as this user. Default: as the home itself.")]
Encoding = Annotated[str | None, typer.Option(metavar="NAME", help="The input's encoding. Default: detected.")]
Words = Annotated[list[str] | None, typer.Argument(metavar="[QUERY]", help="Words, in any form.")]
Query = Annotated[str, typer.Option(help="Only documents that match this query.")]
Channels = Annotated[
    list[str] | None, typer.Option("--channel", metavar="NAME", help="Send here. Repeat it for several.")
]
