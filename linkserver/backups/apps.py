from django.apps import AppConfig
from django.db.backends.signals import connection_created


class BackupsConfig(AppConfig):
    name = "linkserver.backups"

    def ready(self) -> None:
        from linkserver.backups.forgetting import forget_if_restored

        connection_created.connect(forget_if_restored)
