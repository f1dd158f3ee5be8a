"""Writes the workbooks in this folder, with openpyxl and LibreOffice. Run it in the folder."""

import datetime
import subprocess
from pathlib import Path

from openpyxl import Workbook
from openpyxl.comments import Comment

# Commas, double quotes, UTF-8, cells as they are shown, and a file for each sheet.
EXPORT = "csv:Text - txt - csv (StarCalc):44,34,76,1,,0,false,true,true,false,false,-1"


def game() -> Workbook:
    book = Workbook()
    notes = book.create_sheet("Notes")
    notes.append(["name", "damage"])
    notes.sheet_state = "hidden"
    monsters = book.create_sheet("Monsters")
    for row in [
        [None, "Bestiary; second draft"],
        [],
        [None, None, "Fight"],
        [None, "Name", "Max\nHP", "Damage", "Aim", "Notes"],
        [None, "rat", 4, "2d4", 0.85, "a; b; c\nd"],
        [None, "orc", "=C5*2", "=(0.1+0.2)*10", "3/4"],
        [],
        [None, "Kröte", 6, '="d"&6', 0.125],
        [None, "newt", 3, datetime.date(2026, 2, 5), 1],
        [None, "imp", "=1/0", 2, True],
    ]:
        monsters.append(row)
    monsters.merge_cells("B1:F1")
    monsters.merge_cells("C3:E3")
    monsters.merge_cells("F5:F6")
    monsters["E5"].number_format = "0%"
    monsters["E8"].number_format = "0.0%"
    monsters["D9"].number_format = "d-mmm"
    monsters["D5"].comment = Comment("It was 3d4.", "")
    heroes = book.create_sheet("Heroes")
    heroes.append(["name", "hp", "damage", "aim"])
    heroes.append(["knight", 30, "d4", 1])
    cave = book.create_sheet("Cave #1")
    for cells in [[], [None, -2, -3, 3], [None, -5, -10, None], [None, 10, 30, -5]]:
        cave.append(cells)
    book.remove(book.worksheets[0])
    book.active = 1
    return book


def convert(source: str, target: str) -> None:
    subprocess.run(["soffice", "--headless", "--convert-to", target, "--outdir", "libreoffice", source], check=True)


def main() -> None:
    game().save("game.xlsx")
    for target in ["xlsx", "xls", "ods", EXPORT]:
        convert("game.xlsx", target)
    Path("libreoffice/game-Notes.csv").unlink(missing_ok=True)
    Path("libreoffice/game-Cave #1.csv").rename("libreoffice/game-Cave.csv")

    far = Workbook()
    far.worksheets[0]["A1"] = "name"
    far.worksheets[0]["IV65536"] = 1
    far.save("far.xlsx")
    for target in ["xls", "ods"]:
        convert("far.xlsx", target)


if __name__ == "__main__":
    main()
