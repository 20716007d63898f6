"""Chromium at the table. The table's time passes a step for each look at the page, so load cannot hurry it."""

import asyncio
import time
from contextlib import asynccontextmanager

from tests.programs import need_module, need_program
from tests.stories import CHROMIUM_FLAGS, PATIENCE_SECONDS

DESKTOP = {"viewport": {"width": 1366, "height": 800}}
PHONE = {"viewport": {"width": 390, "height": 800}, "has_touch": True, "is_mobile": True}
STEP_MS = 150
FASTEST_PACE = 25
"""Table time over real time. Pages poll in real time, so at a fast machine's own pace a notice could pass unseen."""
GIBBERISH_WATCH = r"""new MutationObserver(() => {
    const found = document.body?.textContent.match(/undefined|NaN|\[object/);
    if (found) reportError(`The page says ${found}`);
}).observe(document, { childList: true, subtree: true })"""


async def run_until(room, look, is_right, selector):
    deadline, next_step = time.monotonic() + PATIENCE_SECONDS, time.monotonic()
    while not is_right(seen := await look()):
        assert time.monotonic() < deadline, f"{selector} still shows {seen}"
        await asyncio.sleep(next_step - time.monotonic())
        next_step = time.monotonic() + STEP_MS / 1000 / FASTEST_PACE
        room.wait(STEP_MS)


@asynccontextmanager
async def chromium():
    """Fails the test on any script error or gibberish, breach of the content policy, or request to another server."""
    need_module("playwright")
    from playwright.async_api import async_playwright

    program = need_program("chromium", "chromium-browser")
    async with async_playwright() as playwright:
        browser = Browser(await playwright.chromium.launch(executable_path=program, args=CHROMIUM_FLAGS))
        try:
            yield browser
        finally:
            await browser.program.close()
    assert not browser.complaints, browser.complaints


class Browser:
    def __init__(self, program):
        self.program = program
        self.complaints = []

    async def open(self, site, path="/", device=DESKTOP):
        context = await self.program.new_context(**{"locale": "en", "reduced_motion": "reduce", **device})
        context.set_default_timeout(PATIENCE_SECONDS * 1000)
        await context.add_init_script(GIBBERISH_WATCH)
        page = await context.new_page()
        page.on("pageerror", self.complaints.append)
        page.on("console", lambda said: "Content Security" in said.text and self.complaints.append(said.text))
        page.on("request", lambda asked: asked.url.startswith(site.url) or self.complaints.append(asked.url))
        await page.goto(site.url + path)
        return Tab(page, site.room)


class Tab:
    def __init__(self, page, room):
        self.page = page
        self.room = room

    async def _watch(self, script, selector, is_right):
        """Lets the table run until `is_right` likes what `script` makes of the selector's visible elements."""
        look = f"selector => [...document.querySelectorAll(selector)].filter(e => e.checkVisibility()).map({script})"
        await run_until(self.room, lambda: self.page.evaluate(look, selector), is_right, selector)

    async def sees(self, text, within="#banner"):
        await self._watch("e => e.textContent", within, lambda texts: any(text in each for each in texts))

    async def finds(self, selector, count=1):
        await self._watch("e => e.tagName", selector, lambda found: len(found) == count)

    async def click(self, selector):
        """Lets the table run until it is there to be clicked."""
        await self.finds(selector)
        await self.page.click(selector)

    async def holds(self, cards):
        await self._watch("e => e.dataset.card", "[data-card]", lambda shown: shown == cards)

    async def until(self, condition):
        await self._watch("e => e.textContent", "#banner", lambda _: condition())

    async def pixel_of(self, cell):
        script = """([x, y]) => {
            const point = new DOMPoint(x, y).matrixTransform(document.getElementById("board").getScreenCTM());
            return [point.x, point.y];
        }"""
        return await self.page.evaluate(script, self.room.world.centre(cell))

    async def pixel_of_piece(self, piece):
        box = await self.page.locator(f'#board [data-piece="{piece}"] .halo').bounding_box()
        return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2

    async def drag(self, piece, cell):
        mouse = self.page.mouse
        await mouse.move(*await self.pixel_of_piece(piece))
        await mouse.down()
        await mouse.move(*await self.pixel_of(cell), steps=3)
        await mouse.up()

    async def swipe(self, piece, cell):
        """A drag with a finger."""
        protocol = await self.page.context.new_cdp_session(self.page)
        start, end = await self.pixel_of_piece(piece), await self.pixel_of(cell)
        for kind, points in (("touchStart", [start]), ("touchMove", [end]), ("touchEnd", [])):
            touches = [{"x": x, "y": y} for x, y in points]
            await protocol.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": touches})

    async def tap_to(self, piece, cell):
        await self.page.touchscreen.tap(*await self.pixel_of_piece(piece))
        await self.page.touchscreen.tap(*await self.pixel_of(cell))

    async def fits(self):
        return await self.page.evaluate("document.documentElement.scrollWidth <= screen.width")


async def start_with_two_people(table):
    await table.page.check("[name=seat-2][value=person]")
    await table.page.click("#start")


async def throw(table, value):
    thrown = sum(action.startswith("throw") for action in table.room.actions)
    table.room.die.load(value)
    await table.page.click("#die")
    await table.until(lambda: sum(action.startswith("throw") for action in table.room.actions) > thrown)
    table.room.wait(600)
