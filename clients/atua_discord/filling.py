"""Filling in one of a briefing's forms, checking it, and sending it.

Each of a form's buttons has the offer's key and the form's id. The id is that of the panel's own
interaction, so each panel has fresh drafts.
"""

from collections.abc import Iterator, Sequence

from discord import ui

from atua_client import Json, Problem
from atua_discord import figures, naming, panels, rooms, screens, submissions, text, titles
from atua_discord.asking import Asker
from atua_discord.drafts import Draft
from atua_discord.inputs import Input, Menu
from atua_discord.naming import Viewpoint
from atua_discord.screens import Item, Screen, button

_GONE = (
    "That is no longer on offer. Its round has closed, it is not yours to do,"
    " or things have changed."
)
_LOST = (
    "The bot has restarted, and what you had filled in is lost. Nothing more was"
    " sent. Please begin again."
)
_REFUSED = "**Refused:**"
_HAVE_DRY_RUNS = ("host-actions", "close-round", "table")


class Form:
    """One person's draft, with the buttons that lead to it."""

    def __init__(self, asker: Asker, viewpoint: Viewpoint, key: str, id: str) -> None:
        self.asker, self.viewpoint, self.key, self.id = asker, viewpoint, key, id
        self._name = asker.user_id, viewpoint.button_id("do", key, id)

    @property
    def draft(self) -> Draft | None:
        return self.asker.memory.drafts.get(self._name)

    def begin(self, offer: Json) -> Draft:
        self.asker.memory.drafts[self._name] = draft = self.draft or Draft(self.viewpoint, offer)
        return draft

    async def panel(self, said_first: str) -> Screen:
        """Leaves the form, and returns the panel that it was opened from."""
        return await panels.panel(self.asker, self.viewpoint, said_first)

    def forget(self) -> None:
        self.asker.memory.drafts.pop(self._name, None)

    async def fetch(self) -> Draft | None:
        """Returns the draft, beginning it if need be, or None if the briefing lacks its offer."""
        offers = naming.offers_in(await self.asker.viewer(self.viewpoint).briefing())
        offer = next((each for each in offers if naming.key_of(each) == self.key), None)
        return self.begin(offer) if offer else None

    def button_id(self, verb: str, *details: object) -> str:
        return self.viewpoint.button_id(verb, self.key, self.id, *details)

    def modal(self, draft: Draft, page: int) -> ui.Modal:
        inputs = draft.pages[min(page, len(draft.pages) - 1)]
        parts = [part for each in inputs for part in each.labelled()]
        if (question := text.split(_question(draft))) and len(parts) < screens.INPUTS_IN_A_MODAL:
            parts.insert(0, ui.TextDisplay(question[0]))
        # A client refills a modal with what was last typed under the same id, so each has its own.
        id = self.button_id("enter", naming.digest(self.asker.interaction.id, size=6))
        return screens.modal(draft.offer["label"], id, parts)


def first_modal(form: Form) -> ui.Modal | None:
    """Returns a form's first modal, or None if it needs none or the bot has forgotten the offer."""
    offers, button_id = form.asker.memory.offers, form.button_id("do")
    if offer := offers.get((form.asker.user_id, button_id)) or offers.get((None, button_id)):
        draft = form.begin(offer)
        # A modal takes several menus in one step, which keeps a turn to three taps.
        is_quicker = form.id == naming.FOR_A_TURN and len(draft.inputs) > 1
        return None if draft.has_only_menus and not is_quicker else form.modal(draft, 0)
    return None


async def begin(form: Form) -> Screen:
    if (draft := await form.fetch()) is None:
        return await form.panel(_GONE)
    if draft.inputs or draft.edits or "confirm" in draft.offer:
        return await _shown(form, draft)
    return await _send(form, draft)


async def choose(form: Form, option: str) -> Screen:
    """Sends the answer for which a button in the channel stands."""
    if (draft := await form.fetch()) is None:
        return await form.panel(_GONE)
    draft.take({f"{draft.required[0].id}.0": [option]})
    return await _send(form, draft)


async def enter(form: Form, *_: str) -> Screen:
    """Takes what was entered in a modal, or chosen in a menu."""
    entered = await submissions.entered(form.asker.interaction)
    if (draft := form.draft) is None:
        return await lost(form)
    draft.take(entered)
    return await _shown(form, draft)


async def edit(form: Form, number: str, of: str) -> Screen:
    """Adds an item to a list, or removes one.

    `of` is the number of inputs when the button was drawn, so that a second tap does nothing.
    """
    if (draft := form.draft) is None:
        return await lost(form)
    if int(of) == len(draft.inputs):
        draft.edits[int(number)].apply()
    return await _shown(form, draft)


async def turn(form: Form, first: str) -> Screen:
    """Shows the next page of the menu of changes, for a form that has too many for one menu."""
    return await _shown(form, form.draft, int(first)) if form.draft else await lost(form)


async def send(form: Form) -> Screen:
    if form.draft:
        return await _send(form, form.draft)
    # A form without inputs has lost nothing in a restart, so it can still be sent.
    if (draft := await form.fetch()) is None:
        return await form.panel(_GONE)
    return await lost(form) if draft.inputs or draft.edits else await _send(form, draft)


async def lost(form: Form, *_: str) -> Screen:
    return await form.panel(_LOST)


async def _send(form: Form, draft: Draft) -> Screen:
    asker, viewpoint = form.asker, form.viewpoint
    # After a refused dry run the host has seen no preview, so they are shown one first.
    if not draft.is_ready or draft.is_refused:
        return await _shown(form, draft)
    if objection := await _objection(form, draft.offer.get("operation")):
        return await form.panel(objection)
    try:
        body, key = draft.body(), draft.idempotency_key()
        viewer = asker.viewer(viewpoint)
        answer = await viewer.send(draft.offer, body, preview=draft.preview, idempotency_key=key)
    except Problem as problem:
        if "Atua-" in problem.detail:
            raise  # The asker has no role here, so there is no panel to show.
        if problem.code == "changed_since_preview" and await form.fetch():
            changed = "⚠ Something has changed since you looked, so nothing was done. Look again."
            return _screen(form, draft, ["", changed, *await _outlook(form, draft)])
        if problem.code in ("wrong_round", "wrong_status") or not draft.inputs:
            return await form.panel(problem.detail)
        return _screen(form, draft, _refusal(problem, draft))
    if form.id in (naming.IN_THE_CHANNEL, naming.FOR_A_TURN):
        form.forget()  # The button stays, and its next tap is a new one.
    done = f"Done: {draft.offer['label']}."
    if not screens.is_on_a_panel(asker.interaction):
        lines = [text.plain(done), *_summary(draft.required)]
        return Screen(lines, [[button("Play", viewpoint.button_id("play"))]])
    # A new match has its own desk. The tokens in an answer are never shown.
    stream_id = answer["match"]["id"] if "match" in answer else viewpoint.stream_id
    viewpoint = await panels.first_viewpoint(asker, stream_id, viewpoint.role)
    screen = await panels.panel(asker, viewpoint, done)
    screen.lines = [*screen.lines[:1], *await _what_is_new(form, draft, answer), *screen.lines[1:]]
    return screen


async def _objection(form: Form, operation: str | None) -> str | None:
    """Returns why the bot refuses a command that Atua allows but a channel cannot use, or None."""
    if operation not in ("remove_host", "remove_season_host", "make_rematch"):
        return None
    view = await form.asker.viewer(form.viewpoint).view()
    if operation != "make_rematch":
        return "The last host cannot go. Add another first." if len(view["hosts"]) == 1 else None
    if view.get("next_match_id"):
        return None
    played = await rooms.under_way(form.asker.atua, view["room"])
    return played and f"{played.title} is under way here, so there can be no rematch now."


async def _what_is_new(form: Form, draft: Draft, answer: Json) -> list[str]:
    operation = draft.offer.get("operation", "")
    if operation.endswith("spectator_token"):
        watcher = form.asker.viewer(Viewpoint(form.viewpoint.stream_id, "spectator"))
        return [f"Spectators can watch at <{(await watcher.link())['url']}>"]
    if operation.endswith("join_code"):
        return [f"The code for joining in a browser is now {answer['join_code']}."]
    return ["They get their new link with `/atua link`."] if operation.endswith("_token") else []


async def _shown(form: Form, draft: Draft, first_change: int = 0) -> Screen:
    """Returns the form's screen, with a dry run if the form is complete and its command has one."""
    has_dry_run = draft.is_ready and draft.offer["path"] in _HAVE_DRY_RUNS
    return _screen(form, draft, await _outlook(form, draft) if has_dry_run else [], first_change)


async def _outlook(form: Form, draft: Draft) -> list[str]:
    body, draft.preview, draft.is_refused = draft.body(), None, False
    try:
        dry_run = await form.asker.viewer(form.viewpoint).send(draft.offer, body, dry_run=True)
    except Problem as problem:
        if problem.code == "forbidden" or draft.offer["path"] == "close-round":
            return []  # A blind host gets no dry run, and some closes have none.
        if problem.columns and "columns" not in body:
            draft.ask_about_columns(problem.columns)
            guessed = f"{problem.detail} Check the guesses above."
            return ["", f"⚠ {text.plain(guessed)}", *await _outlook(form, draft)]
        draft.is_refused = True
        return _refusal(problem, draft)
    draft.preview = dry_run["preview"]
    told = [line for event in dry_run["events"] for line in figures.of_event(event)]
    lines = ["", "**What this would do**", *(told or ["Nobody would be told anything."])]
    is_a_close = draft.offer["path"] == "close-round"
    return [*lines, "-# Any random defaults are only an example."] if is_a_close else lines


def _refusal(problem: Problem, draft: Draft) -> list[str]:
    said = titles.in_the_forms_words(problem, draft.offer["schema"], draft.body())
    return ["", f"{_REFUSED} {text.plain(said)}"]


def _screen(form: Form, draft: Draft, outlook: Sequence[str], first_change: int = 0) -> Screen:
    offer, fault, is_ready = draft.offer, draft.fault(), draft.is_ready
    heading = f"### {text.plain(offer['label'])}"
    lines = [heading, *_question(draft), *_summary(draft.inputs), *outlook]
    if fault:
        lines += ["", f"**Not yet right:** {text.plain(str(fault))}"]
    elif is_ready and not any(line.startswith(_REFUSED) for line in outlook):
        lines += ["", text.plain(offer.get("confirm", "This is what will be sent."))]
    rows: list[list[Item]] = []
    changes = [
        (f"edit|{form.key}|{form.id}|{n}|{len(draft.inputs)}", each.label)
        for n, each in enumerate(draft.edits)
    ]
    goes_on = button(offer["label"], form.button_id("send"), goes_on=True)
    if draft.has_only_menus:
        rows = [[part] for each in draft.inputs for part in _on_the_panel(form, each)]
    else:
        pages = draft.pages
        changes[:0] = [
            (f"page|{form.key}|{form.id}|{n}", _name_of(page)) for n, page in enumerate(pages)
        ]
        if not is_ready:
            wrong = {*draft.unfinished, fault and fault.where}
            page = next((n for n, each in enumerate(pages) if wrong.intersection(each)), 0)
            goes_on = button("Fill in", form.button_id("fill", page), goes_on=True)
    back = button("Back", form.viewpoint.button_id("refresh"))
    if len(changes) <= 3:
        buttons = [
            button(label, form.viewpoint.button_id(*verb.split("|"))) for verb, label in changes
        ]
        return Screen(lines, [*rows, [goes_on, *buttons, back]])
    return Screen(lines, [*rows, [_menu_of(form, changes, first_change)], [goes_on, back]])


def _question(draft: Draft) -> list[str]:
    """Returns the lines of a form's question, and of each board on which a square is picked."""
    boards = (each.schema["x-board"] for each in draft.inputs if "x-board" in each.schema)
    drawn = dict.fromkeys(tuple(figures.drawn(board)) for board in boards)
    asked = text.plain(draft.offer["schema"].get("description", ""))
    return [*filter(None, [asked]), *(line for board in drawn for line in board)]


def _menu_of(form: Form, changes: Sequence[tuple[str, str]], first: int) -> Item:
    if len(changes) > screens.OPTIONS_IN_A_MENU:
        following = first + screens.OPTIONS_IN_A_MENU - 1
        more = f"turn|{form.key}|{form.id}|{following if following < len(changes) else 0}"
        changes = [*changes[first:following], (more, "Others…")]
    id = form.viewpoint.button_id("pick", "change")
    return screens.menu("Change, add or remove…", id, changes)


def _on_the_panel(form: Form, menu: Input) -> list[Item]:
    assert isinstance(menu, Menu)
    return menu.components(prefix=form.button_id("enter", ""))


def _name_of(page: Sequence[Input]) -> str:
    return f"Change: {page[0].title}{', …' if len(page) > 1 else ''}"


def _summary(inputs: Sequence[Input]) -> Iterator[str]:
    for each in inputs:
        is_a_sentence = each.title.endswith(("?", ".", "!"))
        title = text.heading(each.title if is_a_sentence else f"{each.title}:")
        if fault := each.fault():
            yield f"{title} ⚠ {text.plain(fault)}"
        elif not each.is_empty():
            yield f"{title} {each.said()}"
        elif each.is_required:
            yield f"{title} *not yet given*"
