"""A clean file, and ways to read text as one."""

import io

import pandas as pd

from numeric.files import read_table

CLEAN = "name,count,price\nCafé Noir,1200,1234.5\n개스킷,35,0.25\nSmith,45000,-17.75\nLee,7,2500.125\nNg,8,12.5\n"
HEADER, ROWS = CLEAN.split("\n", 1)
FRAME = pd.DataFrame(
    {
        "name": ["Café Noir", "개스킷", "Smith", "Lee", "Ng"],
        "count": [1200, 35, 45000, 7, 8],
        "price": [1234.5, 0.25, -17.75, 2500.125, 12.5],
    }
)


def read(text, /, **options):
    return read_table(io.BytesIO(text.encode()), **options)


def column(*cells, sep="\t", **options):
    return read(f"id{sep}x\n" + "".join(f'{n}{sep}"{cell}"\n' for n, cell in enumerate(cells)), sep=sep, **options).x
