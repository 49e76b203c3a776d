"""A record's methods that take its dataset, as in `record|picture:dataset`."""

from django import template

from linkserver.datasets.models import Record

register = template.Library()
for method in Record.picture, Record.thumbnail, Record.web_page, Record.heading:
    register.filter(method.__name__, method)
