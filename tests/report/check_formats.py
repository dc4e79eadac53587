"""Opens a report in the programs that its readers use: pdflatex and pandoc.

Usage: check_formats.py SUBTOWER SCRATCH_DIRECTORY

The study is made up. It has every kind of board, and names and utterances that would be markup
in one format or another, or that pdflatex has no letters for.
"""

import csv
import json
import subprocess
import sys
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

NAMES = [
    "</script><img src=x onerror=alert(1)>", "\\input{/dev/null} $x^2$ & 50% #_~{", "=1+1",
    "[a](b) *c* `d` | e --f 'g'", "../up", "山田 太郎", "محمد علي", "Wałęsa Ζωή Жук 🙂", "[1]",
]
PARTS = ["report", "supplement"]
CONDITIONS = ["<b>&amp;", "条件 100%"]
UTTERANCE = '"hm" </script> <!-- \\ ええと'
HANOI = ("classic", "AAA", "CCC", "1,A,B 1,B,C 2,A,B 1,C,B 3,A,C 1,B,A 2,B,C 1,A,C")
OTHER_TASKS = [
    ("london", "12|3|", "1|3|2", "2,A,C"),
    ("sliding", "123|456|_78", "123|456|78_", "7,b3,a3 8,c3,b3"),
    ("three-kings", "3|5|8", "empty", "3,C,A 2,B,C"),
]


def expect(actual: Any, expected: Any, what: str) -> None:
    if actual != expected:
        sys.exit(f"{what}: got {actual!r}, expected {expected!r}")


def run(*command: str, cwd: Path) -> str:
    done = subprocess.run(command, cwd=cwd, capture_output=True, text=True, errors="replace")
    if done.returncode:
        sys.exit(f"{' '.join(command)} failed:\n{done.stdout[-2000:]}{done.stderr[-2000:]}")
    return done.stdout


def write_study(path: Path, subjects: dict[str, list[tuple[str, str, str, str]]]) -> None:
    with path.open("w", newline="", encoding="utf-8") as file:
        writer = csv.writer(file)
        writer.writerow("subject trial move task start goal disk from to time_ms condition "
                        "utterance".split())
        for index, (name, trials) in enumerate(subjects.items()):
            for trial, (task, start, goal, moves) in enumerate(trials, 1):
                for number, move in enumerate(moves.split(), 1):
                    time_ms = 800 + 6000 // (number * trial) + 90 * (index * number % 7)
                    writer.writerow([name, trial, number, task, start, goal, *move.split(","),
                                     time_ms, CONDITIONS[index % 2],
                                     UTTERANCE if number == 2 else ""])


def make_report(subtower: str, folder: Path, name: str, models: str, *options: str) -> Path:
    database = ["--db", f"{name}.db"]
    run(subtower, "import", f"{name}.csv", "--simulated", *database, cwd=folder)
    run(subtower, "fit", "--model", models, "--moves", f"{name}-moves.csv", *database, cwd=folder)
    run(subtower, "report", "--out", name, "--resamples", "100", *options, *database, cwd=folder)
    return folder / name


def check_latex(report: Path) -> None:
    latex = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "-no-shell-escape"]
    text = ""
    for part in PARTS:
        log = run(*latex, f"{part}.tex", cwd=report)
        expect("Overfull \\hbox" in log, False, f"a line of {part}.pdf runs into the margin")
        text += "".join(run("pdftotext", "-raw", f"{part}.pdf", "-", cwd=report).split())
    for name in NAMES[:5]:
        expect(name.replace(" ", "").replace("'g'", "") in text, True, f"a PDF shows {name}")

    tables = "".join(f"\\input{{tables/{table.stem}}}\\clearpage\n"
                     for table in sorted(report.glob("tables/*.tex")))
    (report / "manuscript.tex").write_text(
        "\\documentclass{article}\\usepackage{booktabs,longtable}\n"
        f"\\begin{{document}}\n{tables}\\end{{document}}\n")
    run(*latex, "-draftmode", "manuscript.tex", cwd=report)


def check_word(report: Path) -> None:
    text = ""
    for part in PARTS:
        run("pandoc", "--fail-if-warnings", f"{part}.md", "--reference-doc", "word-styles.docx",
            "-o", f"{part}.docx", cwd=report)
        text += run("pandoc", f"{part}.docx", "-t", "plain", "--columns=2000", cwd=report)
    for name in NAMES + CONDITIONS:
        expect(name in text, True, f"Word shows {name}")


def check_data(report: Path) -> None:
    for figure in report.glob("figures/*.svg"):
        ElementTree.parse(figure)
    rows = json.loads((report / "results.json").read_text())["tables"]["subjects"]["rows"]
    expect(sorted(row["subject"] for row in rows), sorted(NAMES), "subjects in results.json")
    with (report / "tables/subjects.csv").open(encoding="utf-8") as file:
        names = sorted(row["subject"] for row in csv.DictReader(file))
    expect(names, sorted("'" * name.startswith("=") + name for name in NAMES), "subjects in CSV")


def main() -> None:
    subtower, folder = str(Path(sys.argv[1]).resolve()), Path(sys.argv[2])
    write_study(folder / "names.csv", {name: [HANOI] * 2 for name in NAMES})
    write_study(folder / "tasks.csv", {"p1": OTHER_TASKS})
    names = make_report(subtower, folder, "names", "ruiz-newell,optimal", "--example", NAMES[1],
                        "--title", NAMES[0] + NAMES[5], "--credit", NAMES[3],
                        "--exclude", f"move={NAMES[6]}:1:1")
    make_report(subtower, folder, "tasks", "optimal")
    check_data(names)
    check_latex(names)
    check_word(names)
    print("The report compiles and converts.")


if __name__ == "__main__":
    main()
