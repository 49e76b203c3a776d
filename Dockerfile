FROM python:3.11-slim-bookworm

RUN useradd --create-home --uid 1000 linkserver \
    && install --directory --owner linkserver --mode 700 /var/lib/linkserver /var/lib/linkserver/backups
RUN --mount=target=/source,rw pip install --no-cache-dir --constraint /source/constraints.txt /source

USER linkserver
WORKDIR /home/linkserver
ENV LINKSERVER_HOME=/var/lib/linkserver PYTHONUNBUFFERED=1
# Into the user's cache folder, so that no container compiles at its start.
RUN python -m linkage_core.warm_up

CMD ["linkserver", "--help"]
