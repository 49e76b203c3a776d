"""`linkserver token`"""

from argparse import ArgumentParser, Namespace

HELP = "print a new API token for a user"


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("user", metavar="USER", help="the user's name, such as admin")


def run(arguments: Namespace) -> None:
    from linkserver.embedded.access import database_access

    with database_access():
        from linkserver.accounts.services import active_user, create_token

        user = active_user(arguments.user)
        print(create_token(user, owner=user))
