"""`parsimony demo`: the classic experiment, in which the truth is a parabola and degrees 1 to 8 compete."""

import argparse
import random
from pathlib import Path

from prefect_parsimony.cli.options import Commands, add_command
from prefect_parsimony.cli.run import run
from prefect_parsimony.cli.terminal import say

SPEC = """\
# The truth is y = 1.2 + 0.8x - 0.45x^2 + N(0, 1), with x uniform on (-2, 2). Which degree do 200 rows support?
name: demo
data:
  source: demo.csv
response: y
candidates:
  - name: degree $d
    formula: y ~ poly(x, $d)
    grid: {d: [1, 2, 3, 4, 5, 6, 7, 8]}
report:
  title: Which polynomial?
  purpose: A demonstration on simulated data whose true curve is a parabola.
"""


def add_parser(commands: Commands) -> None:
    parser = add_command(commands, "demo", handle, "write a small spec with simulated data, and run it")
    parser.add_argument(
        "--out",
        metavar="DIR",
        default="parsimony-demo",
        help="the folder for the spec, its data and its runs (default: parsimony-demo)",
    )


def handle(arguments: argparse.Namespace) -> int:
    from prefect_parsimony.production.history import Place

    folder = Place.at(Path(arguments.out))
    for name, text in {"demo.yaml": SPEC, "demo.csv": simulated_data()}.items():
        if not (folder / name).exists():  # the user may have edited it
            (folder / name).write(text.encode())
    say(f"Spec: {folder / 'demo.yaml'}")
    return run((folder / "demo.yaml").path, None, folder.path)


def simulated_data(rows: int = 200, seed: int = 0) -> str:
    generator = random.Random(seed)
    xs = [generator.uniform(-2, 2) for _ in range(rows)]
    return "x,y\n" + "".join(f"{x:.4f},{generator.gauss(1.2 + 0.8 * x - 0.45 * x**2, 1):.4f}\n" for x in xs)
