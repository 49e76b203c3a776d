"""How often parsed dates agree with catalogues' own years: python -m benchmarks.dates DATA_FOLDER [--misses]"""

import argparse
import statistics
import time
from pathlib import Path

from benchmarks.measuring import rows
from linkage_core.text.dates import YearRange, parse_date


def report(name: str, dated: list[tuple[str, YearRange]], floor: int, show_misses: bool) -> None:
    started = time.perf_counter()
    parsed = [(text, parse_date(text), expected) for text, expected in dated]
    seconds = time.perf_counter() - started
    misses = [(text, years, expected) for text, years, expected in parsed if not years or years.gap(expected)]
    width = statistics.median(years.end - years.start + 1 for _, years, _ in parsed if years)
    own_width = statistics.median(expected.end - expected.start + 1 for _, expected in dated)
    print(
        f"{name}: {100 - 100 * len(misses) / len(dated):.1f}% of {len(dated)} agree (floor {floor}%); "
        f"median width {width:g} years (the catalogue's {own_width:g}); {len(dated) / seconds:,.0f} dates a second"
    )
    if show_misses:
        for text, years, expected in misses:
            print(f"  {text}: {years and tuple(years)}, expected {tuple(expected)}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--misses", action="store_true", help="list the dates that disagree")
    options = parser.parse_args()
    japanese = [
        (row["text"], YearRange(int(row["source_year"]), int(row["source_year"])))
        for row in rows(options.data / "support/dates_ja.csv")
        if row["source_year"]
    ]
    western = [
        (row["original"], YearRange(int(row["start"] or row["end"]), int(row["end"] or row["start"])))
        for row in rows(options.data / "support/dates_en_parsed.csv")
        if row["start"] or row["end"]
    ]
    report("dates_ja", japanese, 98, options.misses)
    report("dates_en_parsed", western, 97, options.misses)


if __name__ == "__main__":
    main()
