#!/usr/bin/env python3
"""Imports each file of cases.json and compares what was stored. See README.md."""
import argparse
import csv
import io
import itertools
import json
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any


def stored(program: Path, db: Path) -> list[dict[str, str]]:
    text = subprocess.run([program, 'export', '--db', db],
                          capture_output=True, text=True, check=True).stdout
    return [row for row in csv.DictReader(io.StringIO(text)) if row['move'] and row['from']]


def spell(rows: list[dict[str, str]]) -> str:
    def move(row: dict[str, str]) -> str:
        time = f":{float(row['time_ms']):.0f}" if row['time_ms'] else ''
        return row['disk'] + row['from'] + row['to'] + time

    return ' // '.join(' / '.join(' '.join(map(move, trial))
                                  for _, trial in itertools.groupby(own, lambda r: r['trial']))
                       for _, own in itertools.groupby(rows, lambda r: r['subject']))


def problem(program: Path, folder: Path, case: dict[str, Any]) -> str | None:
    with tempfile.TemporaryDirectory() as scratch:
        db = Path(scratch) / 'study.db'
        command = [program, 'import', case['file'], '--db', db, *case.get('options', '').split()]
        done = subprocess.run(command, cwd=folder, stdin=subprocess.DEVNULL,
                              capture_output=True, text=True)
        said = done.stderr.replace(case['file'], '').lower()
        if done.returncode:
            named = done.returncode == 1 and 'or_refusal' in case and case['or_refusal'] in said
            return None if named else f'refused: {said.strip()[:160]}'
        rows = stored(program, db)
    if 'moves' in case and spell(rows) != case['moves']:
        return f"stored {spell(rows)}, not {case['moves']}"
    if 'last' in case and not spell(rows[-1:]).startswith(case['last']):
        return f"the last move is {spell(rows[-1:])}, not {case['last']}"
    if 'tasks' in case and len({row.get('task') for row in rows}) != case['tasks']:
        return f"not {case['tasks']} task"
    if 'note' in case and case['note'] not in said:
        return f"no note with '{case['note']}'"
    if 'never' in case and case['never'] in done.stdout:
        return f"reports '{case['never']}'"
    return None


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument('program', type=lambda text: Path(text).resolve())
    parser.add_argument('--cases', type=Path, default=Path(__file__).parent, metavar='DIR')
    options = parser.parse_args()
    cases = json.loads((options.cases / 'cases.json').read_text())
    failed = 0
    for case in cases:
        if wrong := problem(options.program, options.cases, case):
            failed += 1
            print(f"FAIL {case['file']}: {wrong}")
    print(f'{len(cases) - failed} passed, {failed} failed')
    return 1 if failed else 0


if __name__ == '__main__':
    sys.exit(main())
