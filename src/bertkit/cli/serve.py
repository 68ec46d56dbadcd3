from typing import Annotated, Any

from typer import Option

import bertkit
from bertkit.cli import options as o


@o.sharing(*o.RUNNING)
def serve(
    model: o.ModelName,
    host: Annotated[
        str, Option(help="Anything but this machine's own address needs a key, or --no-key.")
    ] = "127.0.0.1",
    port: Annotated[int, Option(help="0 takes any free port.")] = 8000,
    no_key: Annotated[bool, Option("--no-key", help="Let anyone who can reach the server use it.")] = False,
    **options: Any,
) -> None:
    """Serve a model over HTTP, with a page to try it.

    If BERTKIT_API_KEY is set, requests must send it as a bearer token.
    """
    bertkit.serve(model, host=host, port=port, no_key=no_key, **options)
