"""The screens around a game: idle, menus, text, joining, the result, a QR code and progress."""

from __future__ import annotations

from functools import lru_cache, partial

from PIL import Image

from companion.model.messages import headline
from companion.screens.animation import Slide
from companion.screens.canvas import DARK, HEIGHT, PAGE_MS, WHOLE, WIDTH, Align, Box, Canvas, band
from companion.screens.fonts import SMALL, TALL
from companion.screens.icons import enlarged, hollow_symbol, icon, symbol
from companion.screens.parts import (
    BETWEEN,
    FOOT,
    TITLE,
    UNDER_TITLE,
    badge,
    caption,
    foot,
    framed_body,
    heading,
    key_slides,
    player_badge,
    seat_of,
    title_bar,
)
from companion.screens.scenes import NO_KEYS, Idle, Item, Joining, Menu, Page, ProgressBar, QrCode, Result

SEATS = 4
MENU_ROW = 12
_HOP_MS = 600
_QR_VERSION = 2
_FINE_QR_VERSION = 3


def idle(canvas: Canvas, scene: Idle) -> None:
    canvas.write(scene.title, band(0, 16))
    hopping = canvas.clock.pick(range(SEATS), _HOP_MS)
    for seat in range(SEATS):
        canvas.stamp(symbol(seat, 19), Box(7 + seat * 28, 19 if seat == hopping else 25, 28, 19))
    canvas.write(scene.invitation, band(HEIGHT - 14, 14))


def page(canvas: Canvas, scene: Page) -> None:
    texts = scene.text if isinstance(scene.text, tuple) else (scene.text,)
    height = len(canvas.rows_of(texts, SMALL)) * SMALL.height
    if height <= (UNDER_TITLE if scene.keys == NO_KEYS else BETWEEN).height:
        canvas.paragraph(texts, framed_body(canvas, scene.title, scene.keys, scene.number))
        return
    # A long text stays put, and crowds out first the rule and then the hints, which take turns with the title.
    top = TITLE._replace(y=-1)
    title = Slide(PAGE_MS, partial(heading, canvas, scene.title, scene.number, top))
    body = WHOLE.inset(top=top.bottom)
    if height <= body.height - FOOT.height:
        title.draw()
        foot(canvas, scene.keys)
        body = body.inset(bottom=FOOT.height)
    else:
        canvas.clock.show([title, *key_slides(canvas, scene.keys, top)])
    canvas.paragraph(texts, body)


def menu(canvas: Canvas, scene: Menu) -> None:
    items = scene.items
    if not items:
        title_bar(canvas, scene.title)
        return
    cursor = min(max(scene.cursor, 0), len(items) - 1)
    heights = [MENU_ROW if _fits_a_row(canvas, item) else 2 * MENU_ROW for item in items]
    scrolls = sum(heights) > UNDER_TITLE.height
    title_bar(canvas, scene.title, (cursor + 1, len(items)) if scrolls else None)
    # The row after the cursor stays in sight, to show that there is more.
    first = 0
    while sum(heights[first : cursor + 2]) > UNDER_TITLE.height:
        first += 1
    y = UNDER_TITLE.y
    for index in range(first, len(items)):
        if y >= HEIGHT:
            break
        row = band(y, heights[index])
        _menu_row(canvas, items[index], row)
        if index == cursor:
            canvas.invert(row)
        y = row.bottom


def _fits_a_row(canvas: Canvas, item: Item) -> bool:
    if item.value is None:
        return True
    if item.players:
        return False
    symbol_columns = 0 if item.seat is None else 2
    return symbol_columns + len(canvas.say(item.label)) + 1 + len(canvas.say(item.value)) < SMALL.columns(WIDTH)


def _menu_row(canvas: Canvas, item: Item, row: Box) -> None:
    said = canvas.say(item.label)
    label = Box(2 if len(said) < SMALL.columns(WIDTH) else 0, row.y + 1, WIDTH, MENU_ROW - 2)
    label = label.inset(right=label.x)
    if item.seat is not None:
        canvas.stamp(symbol(item.seat, 9), label._replace(width=9))
        label = label.inset(left=12)
    for seat in reversed(item.players):
        canvas.stamp(symbol(seat, 9), label._replace(x=label.x + label.width - 9, width=9))
        label = label.inset(right=10)
    canvas.write(said, label, Align.LEFT)
    if item.value is not None:
        canvas.write(item.value, Box(0, row.bottom - MENU_ROW + 1, WIDTH - 1, MENU_ROW - 2), Align.RIGHT)


def joining(canvas: Canvas, scene: Joining) -> None:
    title_bar(canvas, scene.title)
    width = WIDTH // max(1, len(scene.seats))
    for seat, player in enumerate(scene.seats):
        box = Box(1 + seat * width, 18, width, 23)
        if player in scene.joined:
            canvas.stamp(symbol(seat, 23), box)
            canvas.stamp(icon("computer" if player in scene.computers else "done"), box._replace(y=42, height=7))
        else:
            canvas.stamp(hollow_symbol(seat, 17), box)
    caption(canvas, scene.text, scene.keys)


def result(canvas: Canvas, scene: Result) -> None:
    slides = [Slide(PAGE_MS, partial(_winner, canvas, scene))]
    if len(scene.places) > 1:
        slides.append(Slide(PAGE_MS, partial(_places, canvas, scene)))
    canvas.clock.show(slides)
    foot(canvas, scene.keys)


def _winner(canvas: Canvas, scene: Result) -> None:
    if not scene.places:
        canvas.write(headline("Game over"), band(0, FOOT.y))
        return
    winner = scene.places[0]
    canvas.stamp(enlarged(icon("cup"), 2), Box(0, 2, 28, 24))
    canvas.write(headline("Winner!"), Box(30, 2, WIDTH - 30, 24))
    player_badge(canvas, winner, seat_of(winner, scene.seats, scene.places), band(28, 21))


def _places(canvas: Canvas, scene: Result) -> None:
    height = min(FOOT.y // len(scene.places), 17)
    top = (FOOT.y - height * len(scene.places)) // 2
    for index, player in enumerate(scene.places):
        row = band(top + index * height, height)
        canvas.write(index + 1, row._replace(x=2, width=12))
        player_badge(canvas, player, seat_of(player, scene.seats, scene.places), row.inset(left=19), Align.LEFT)


def qr_code(canvas: Canvas, scene: QrCode) -> None:
    modules = _qr_modules(scene.address, _FINE_QR_VERSION if scene.fine else _QR_VERSION)
    if modules is None:
        page(canvas, Page(scene.caption, scene.address, scene.keys))
        return
    code = Box(0, 0, HEIGHT, HEIGHT)
    canvas.fill(code)
    canvas.stamp(enlarged(modules, 2), code, DARK)
    beside = WHOLE.inset(left=code.width + 3)
    if scene.seat is not None:
        badge(canvas, scene.seat, "", beside._replace(height=TALL.height))
        beside = beside.inset(top=TALL.height - 1)
    if hints := key_slides(canvas, scene.keys, FOOT.inset(left=beside.x)):
        canvas.clock.show(hints)
        beside = beside.inset(bottom=FOOT.height + 1)
    captions = [scene.caption] if scene.aside is None else [scene.caption, scene.aside]
    canvas.paragraph([canvas.clock.pick(captions, PAGE_MS)], beside)


@lru_cache(maxsize=8)
def _qr_modules(address: str, version: int) -> Image.Image | None:
    """None if the address needs a larger code than the panel can show."""
    import segno  # Few screens need it, and it is slow to load.

    try:
        matrix = segno.make_qr(address, version=version).matrix
    except (segno.DataOverflowError, UnicodeError):
        return None
    image = Image.new("1", (len(matrix), len(matrix)))
    image.putdata([255 * module for row in matrix for module in row])
    return image


def progress(canvas: Canvas, scene: ProgressBar) -> None:
    body = framed_body(canvas, scene.title, scene.keys)
    bar = Box(0, body.bottom - 11 if scene.text else body.y + body.height // 2 - 5, WIDTH, 10)
    canvas.paragraph([scene.text], body.inset(bottom=12))
    canvas.frame(bar, 2)
    share = min(scene.done / scene.total, 1) if scene.total > 0 else 0
    inside = bar.inset(2, 2, 2, 2)
    if (width := round(inside.width * share)) > 0:
        canvas.fill(inside._replace(width=width))
