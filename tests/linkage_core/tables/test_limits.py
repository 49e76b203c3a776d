"""Files past the real limits, each read in a process that is ended if it takes much memory or processor time."""

import gzip
import json
import subprocess
import sys

import pytest

from linkage_core.tables.limits import MAX_BYTES, MAX_CELL_LENGTH, MAX_NESTED_BYTES, MAX_RECORDS, MEGABYTE
from tests.linkage_core.tables.test_formats import TABLE, excel, written, zipped
from tests.linkserver.serving import ROOT


def corners():
    workbook = excel(prints=TABLE)
    workbook["prints"]["XFD1048576"] = "x"
    return written(workbook)


CAPPED = """
import resource, sys
for kind, cap in (resource.RLIMIT_DATA, {megabytes} * 2**20), (resource.RLIMIT_CPU, {seconds}):
    resource.setrlimit(kind, (cap, resource.getrlimit(kind)[1]))
from linkage_core.errors import InputError
from linkage_core.tables import read_table
try:
    table = read_table(sys.stdin.buffer.read())
    {then}
except InputError as error:
    print(error)
"""
TOO_LARGE, TOO_DEEP, TOO_MANY = "table is too large", "nested more than 50", "more than 10,000,000"
LAUGHS = "".join(f'<!ENTITY e{at + 1} "{f"&e{at};" * 10}">' for at in range(12))
PAST = {
    "size": (lambda: bytes(MAX_BYTES + 1), "more than 500 MB"),
    "size of JSON": (lambda: b'["' + b"a" * MAX_NESTED_BYTES, "more than 200 MB"),
    "gzip": (lambda: gzip.compress(bytes(10 * MEGABYTE)) * 20, "unpacks to more than 200 times"),
    "zip": (lambda: zipped(**{"xl/workbook.xml": bytes(30 * MEGABYTE)}), "unpacks to more than"),
    "rows": (lambda: b"id,title\n" + b"a,b\n" * (3 * MAX_RECORDS - 9), TOO_LARGE),
    "citations": (lambda: b"Lane, R. Images from Edo, 1978.\n" * 30 + b"ab\n" * 19_000_000, TOO_LARGE),
    "columns": (lambda: b"id,title" + b",a" * 1000 + b"\n1,b", TOO_LARGE),
    "columns of a late row": (lambda: b"id,title\n" + b"1,b\n" * 50 + b"ab," * 30_000_000, TOO_LARGE),
    "cells": (lambda: b"id,title" + b",ab" * 998 + (b"\n1" + b",ab" * 999) * 51_000, TOO_LARGE),
    "cells of a sheet": (corners, TOO_LARGE),
    "cell": (lambda: b"id,title\n1," + b"a" * (MAX_CELL_LENGTH + 1), "a cell of more than"),
    "JSON value": (lambda: json.dumps([{"title": "a" * (MAX_CELL_LENGTH + 1)}]).encode(), "a value of more than"),
    "JSON keys": (lambda: json.dumps([{str(key): 1} for key in range(1001)]).encode(), TOO_LARGE),
    "JSON depth": (lambda: b'{"a":' * 60 + b"1" + b"}" * 60, TOO_DEEP),
    "great JSON depth": (lambda: b"[" * 9_000_000, TOO_DEEP),
    "JSON objects": (lambda: b"[" + b"{}," * 30_000_000 + b"{}]", TOO_MANY),
    "XML depth": (lambda: b"<a>" * 9_000_000, TOO_DEEP),
    "XML elements": (lambda: b"<all>" + b"<a/>" * 30_000_000 + b"</all>", TOO_MANY),
    "XML entities": (lambda: f'<!DOCTYPE a [<!ENTITY e0 "ha">{LAUGHS}]><a>&e12;</a>'.encode(), "declares entities"),
}


def capped(data, megabytes=800, seconds=10, then="pass"):
    script = CAPPED.format(megabytes=megabytes, seconds=seconds, then=then)
    done = subprocess.run([sys.executable, "-c", script], input=data, capture_output=True, cwd=ROOT)
    assert done.returncode == 0, done.stderr.decode()[-2000:]
    return done.stdout.decode()


@pytest.mark.parametrize("limit", PAST)
def test_a_file_past_a_limit_is_refused_with_little_memory_and_time(limit):
    make, message = PAST[limit]
    assert message in capped(make())


@pytest.mark.parametrize("kind", ["CSV", "JSON", "XML"])
def test_a_long_description_is_read_whole(kind):
    description = ("Snow, moon and flowers; 雪月花.\n" * MAX_CELL_LENGTH)[: MAX_CELL_LENGTH - 1] + "."
    text = {
        "CSV": f'id,title,description\n1,Snow,"{description}"\n2,Moon,\n',
        "JSON": json.dumps([{"id": 1, "title": "Snow", "description": description}, {"id": 2, "title": "Moon"}]),
        "XML": f"<all><a><title>Snow</title><text>{description}</text></a><a><title>Moon</title></a></all>",
    }[kind]
    assert capped(text.encode(), then="print(len(table.rows), len(table.rows[0][-1]))") == f"2 {MAX_CELL_LENGTH}\n"
