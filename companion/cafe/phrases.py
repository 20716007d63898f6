"""The fixed text of the counter's page. The page names one as $key, and a script as `say.key`."""

from companion.model.messages import Message, page


def _slots(*names: str) -> dict[str, str]:
    """The script fills these in."""
    return {name: f"{{{name}}}" for name in names}


PHRASES: dict[str, Message] = {
    "title": page("Counter"),
    "needs_script": page("This page needs JavaScript."),
    "no_answer": page("The counter does not answer, so this page is out of date. Check that it is running."),
    "not_sent": page(
        "The counter did not answer, so that may not have been done. Look at the table's tile, and try again."
    ),
    # The tables
    "tables": page("Tables"),
    "summary": page("Tables in all"),
    "calling": page("Calling"),
    "faulty": page("Faulty"),
    "playing": page("Playing"),
    "free": page("Free"),
    "offline": page("Offline"),
    "calls": page("Calling: {names}", **_slots("names")),
    "answer": page("On my way"),
    "remove": page("Remove"),
    "player": page("{number} player", **_slots("number")),
    "players": page("{number} players", **_slots("number")),
    "more": page("and {number} more", **_slots("number")),
    "nobody": page("No table has reported yet. Name this broker in each table's [mqtt] settings."),
    "nobody_paired": page("No table has reported yet. Press “Add a table”."),
    # Pairing
    "add": page("Add a table"),
    "stop_adding": page("Stop adding"),
    "adding_help": page("On the table's staff page, open Network, press “Find a counter”, and choose this one."),
    "address_help": page("If it is not listed there, type this address: {address}", **_slots("address")),
    "compare": page("Accept only if that table's staff page shows the same code."),
    "replaces": page("This replaces the pairing of {name}.", **_slots("name")),
    "accept": page("Same code"),
    "decline": page("Decline"),
    "accepted": page("Now confirm the code at the table."),
    "paired": page("Paired tables"),
    "remove_sure": page("Remove {name}? It must be paired again to report here. Its games stay.", **_slots("name")),
    # The figures
    "finished": page("Finished games"),
    "finished_game": page("{number} finished game", **_slots("number")),
    "finished_games": page("{number} finished games", **_slots("number")),
    "period": page("Period"),
    "today": page("Today"),
    **{f"last_{days}": page("Last {days} days", days=days) for days in (7, 30, 90, 365)},
    "games_csv": page("Every game as CSV"),
    "as_csv": page("as CSV"),
    "days": page("Games by day"),
    "hours": page("Games by starting hour"),
    "lengths": page("Usual length"),
    "fouls": page("Commonest fouls"),
    "busiest": page("Busiest: {when}", **_slots("when")),
    "half_take": page("half take {low}–{high} min", **_slots("low", "high")),
    "no_fouls": page("No fouls."),
    "no_games": page("No games in this period."),
}
