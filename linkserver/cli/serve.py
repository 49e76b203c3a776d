"""`linkserver serve`"""

from argparse import ArgumentParser, Namespace

HELP = "run the web server, with its database and its worker"


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--host", default="127.0.0.1", help="the address to listen on (default: %(default)s)")
    parser.add_argument("--port", default=8000, type=int, help="the port to listen on (default: %(default)s)")


def run(arguments: Namespace) -> None:
    from linkserver.embedded.supervisor import serve

    serve(arguments.host, arguments.port)
