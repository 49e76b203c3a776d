"""Compile the dictionaries and kernels at set-up, by running each default method once, so that no user waits for it."""

from linkage_core import pipeline
from linkage_core.tables import read_table
from linkage_core.task import Task

ENGLISH = "id,title,artist,date\n1,Night Snow at Kanbara,Hiroshige,1833\n2,Night Snow,Utagawa Hiroshige,1834\n"
JAPANESE = "id,title,artist,date\n1,蒲原 夜之雪,歌川広重,天保4年\n"


def warm_up() -> None:
    english, japanese = read_table(ENGLISH.encode()), read_table(JAPANESE.encode())
    for task in Task(english), Task(english, english), Task(japanese, english):
        pipeline.run(pipeline.stages(task))


if __name__ == "__main__":
    warm_up()
