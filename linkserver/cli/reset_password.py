"""`linkserver reset-password`"""

from argparse import ArgumentParser, Namespace

HELP = "print a new password for a user, in place of a lost one"


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("user", metavar="USER", nargs="?", default="admin", help="the user's name (default: admin)")


def run(arguments: Namespace) -> None:
    from linkserver.embedded.access import database_access

    with database_access():
        from linkserver.accounts.services import reset_password

        print(reset_password(arguments.user))
