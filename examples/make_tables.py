"""Writes train.csv and test.csv beside this file: invented subscribers, and who cancelled."""

import csv
import math
import random
from datetime import date, timedelta
from pathlib import Path

PLANS = {"basic": 0.6, "plus": 0.0, "family": -0.7}
REGIONS = {"north": 0.2, "south": -0.1, "east": 0.0, "west": -0.3, "islands": 0.8}
FIRST_DAY = date(2022, 1, 1)


def subscriber(number: int, rng: random.Random) -> dict[str, object]:
    plan, region = rng.choice(list(PLANS)), rng.choice(list(REGIONS))
    days = rng.randrange(1400)
    hours = rng.lognormvariate(2, 0.8)
    tickets = int(rng.expovariate(0.8))
    autopay = rng.random() < 0.6
    risk = PLANS[plan] + REGIONS[region] + days / 700 - 1.4 * math.log(hours)
    risk += tickets * (0.2 if autopay else 1.1)
    return {
        "customer_id": 10_000 + number,
        "joined": FIRST_DAY + timedelta(days),
        "plan": plan,
        "region": region,
        "age": rng.randint(18, 80) if rng.random() < 0.9 else "",
        "weekly_hours": round(hours, 1),
        "support_tickets": tickets,
        "autopay": "yes" if autopay else "no",
        "cancelled": "yes" if rng.random() < 1 / (1 + math.exp(-risk)) else "no",
    }


def main() -> None:
    rng = random.Random(0)
    rows = [subscriber(number, rng) for number in range(1500)]
    for name, part in (("train.csv", rows[:1000]), ("test.csv", rows[1000:])):
        with Path(__file__).with_name(name).open("w", newline="") as file:
            writer = csv.DictWriter(file, rows[0], lineterminator="\n")
            writer.writeheader()
            writer.writerows(part)


if __name__ == "__main__":
    main()
