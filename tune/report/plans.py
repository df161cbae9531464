"""The plans: what the model cost, which classes were measured, and the regret that is left."""

from statistics import mean

from gen.plans import COSTS

from .facts import PRECISION_NAMES, Record, class_count, regret_sentence
from .markup import Html, paragraph, section, table, tag

OUTCOMES = {
    "sure": "Model sure",
    "upheld": "Model upheld",
    "kept": "Winner kept",
    "thrown_away": "Thrown away",
    "failed": "Failed",
    "not_visited": "Not visited",
}
BEST_LISTED = 30


def family_table(record: Record) -> Html:
    rows = []
    for family in dict.fromkeys(row["family"] for row in record["search"]["classes"]):
        classes = [row for row in record["search"]["classes"] if row["family"] == family]
        fresh = [row for row in record["fresh"] if row["family"] == family]
        regrets = (f"{mean(row[key] for row in fresh):.3f}" if fresh else "" for key in ("regret_before", "regret"))
        rows.append((family, *(sum(row[outcome] for row in classes) for outcome in OUTCOMES), *regrets))
    return table(("Classes", *OUTCOMES.values(), "Regret before", "After"), rows)


def winner_table(record: Record) -> Html:
    def cells(letter: str, entry: Record) -> tuple[str, ...]:
        plan, sizes = entry["plan"], " x ".join(f"{least}-{most}" for least, most in entry["sizes"] if most > 1)
        details = [
            plan["method"],
            *(f"{key} {plan[key]}" for key in ("height", "block") if plan[key]),
            *plan["options"],
        ]
        kind = ", ".join([entry["operation"], *entry["layout"]])
        return kind, letter, sizes, ", ".join(details), f"{entry.get('gain', 0):+.0%}"

    entries = [(letter, entry) for letter in PRECISION_NAMES for entry in record["plans"][letter]]
    best = sorted(entries, key=lambda pair: -pair[1].get("gain", 0))[:BEST_LISTED]
    return table(("Class", "Precision", "Sizes", "Plan", "Gain"), (cells(*pair) for pair in best))


def cost_table(record: Record) -> Html:
    costs = record["costs"]
    rows = (
        (meaning, *(costs[p].get(name, usual) for p in PRECISION_NAMES)) for name, (usual, meaning) in COSTS.items()
    )
    return table(("Picoseconds for", *PRECISION_NAMES), rows)


def plans(record: Record) -> Html:
    if not record["search"]["classes"]:
        return Html("")
    errors = [error for error in record["search"]["fit_error"].values() if error is not None]
    fit = (
        f"were fitted to timings of plans, which they miss by {mean(errors):.0%}" if errors else "had no time for a fit"
    )
    return section(
        "The plans",
        paragraph(
            f"The model's costs {fit}. Where it was unsure, the best few plans of a class were timed. "
            f"{class_count(record, 'kept')} winners held their gain on fresh shapes, and "
            f"{class_count(record, 'thrown_away')} did not."
        ),
        paragraph("Regret is the chosen plan's time over that of the best legal plan. ", regret_sentence(record)),
        family_table(record),
        tag("details", tag("summary", "The winners that gained most"), winner_table(record)),
        tag("details", tag("summary", "The fitted costs"), cost_table(record)),
    )
