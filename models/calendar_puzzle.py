"""DragonFjord's A-Puzzle-A-Day: cover all of a calendar but one month and one day."""

import calendar
from datetime import date

import tilewright as tw

MONTHS = [(month % 6, 6 - month // 6) for month in range(12)]
DAYS = [(day % 7, 4 - day // 7) for day in range(31)]
LEAP_YEAR = 2024


def puzzle(month: int = 1, day: int = 1) -> tw.Puzzle:
    if not (1 <= month <= 12 and 1 <= day <= 31):
        raise tw.InputError(f"month is from 1 to 12 and day from 1 to 31, not {month} and {day}")
    if day > calendar.monthrange(LEAP_YEAR, month)[1]:
        raise tw.InputError(f"{calendar.month_name[month]} has no day {day}")
    region = [cell for cell in MONTHS + DAYS if cell not in (MONTHS[month - 1], DAYS[day - 1])]
    pentominoes = [piece for piece in tw.polyominoes(5) if piece.name in "LNPUVYZ"]
    return tw.Puzzle(region, [tw.Piece(tw.rectangle(3, 2), name="O"), *pentominoes])


def opening() -> dict[str, int]:
    """For the page: the parameters to start from."""
    today = date.today()
    return {"month": today.month, "day": today.day}


def choices(**parameters: int) -> tuple[str, list[tuple]]:
    """For the page: each cell's centre, its caption, and the parameters that a click sets."""
    months = [
        ((x + 0.5, y + 0.5), calendar.month_abbr[month], {"month": month})
        for month, (x, y) in enumerate(MONTHS, 1)
    ]
    days = [((x + 0.5, y + 0.5), str(day), {"day": day}) for day, (x, y) in enumerate(DAYS, 1)]
    return "Click a month or a day to change the date.", months + days


if __name__ == "__main__":
    print(tw.solve(puzzle()))
