"""The main pages in Firefox. Playwright can drive only a Firefox of its own, so this goes through Selenium."""

import asyncio
from contextlib import asynccontextmanager, closing
from pathlib import Path

from companion.cafe import site as counter_site
from companion.serving import listen
from tests.cafe.bar import RESULT, STATE, letter
from tests.cafe.conftest import counter
from tests.daemon.room import PIN, Room
from tests.programs import need_module, need_program
from tests.stories import story
from tests.web.browser import run_until
from tests.web.races import deal, hand_of
from tests.web.site import real_site, virtual_site

__all__ = ["counter"]

LAYOUT_FAULTS = f"const look =\n{Path(__file__).with_name('layout_faults.js').read_text()};\nreturn look().faults"
ENTER = "\ue007"
SHOWN = "return [...document.querySelectorAll(arguments[0])].filter(e => e.checkVisibility()).map(e => e.textContent)"
LIT_PIXELS = "return panel.getContext('2d').getImageData(0, 0, 128, 64).data.filter((v, i) => i % 4 == 3 && v).length"
PIXEL_OF = """const matrix = document.getElementById("board").getScreenCTM();
const point = new DOMPoint(...arguments[0]).matrixTransform(matrix);
return [Math.round(point.x), Math.round(point.y)]"""


def start_firefox():
    need_module("selenium")
    from selenium import webdriver

    options = webdriver.FirefoxOptions()
    options.binary_location = need_program("firefox-esr", "firefox")
    options.add_argument("--headless")
    options.enable_bidi = True
    options.set_preference("intl.accept_languages", "en")
    options.set_preference("ui.prefersReducedMotion", 1)
    # The pages are at 127.0.0.1, so Firefox has no name to look up but those of its maker's services.
    options.set_preference("network.dns.disabled", True)
    driver = webdriver.Firefox(options, webdriver.FirefoxService(need_program("geckodriver")))
    driver.set_window_size(1366, 900)
    return driver


@asynccontextmanager
async def firefox(room):
    """Fails the test on any script error."""
    driver, errors = start_firefox(), []
    try:
        driver.script.add_javascript_error_handler(lambda error: errors.append(error.text))
        yield Window(driver, room)
    finally:
        await asyncio.to_thread(driver.quit)
    assert errors == []


class Window:
    """Selenium blocks, so each call goes to a thread while the loop serves the page."""

    def __init__(self, driver, room):
        self.driver = driver
        self.room = room

    async def open(self, address):
        await asyncio.to_thread(self.driver.get, address)

    async def leave(self):
        """Before the server stops, since Firefox counts a feed that cannot connect as a script error."""
        await self.open("about:blank")

    async def run(self, script, *arguments):
        return await asyncio.to_thread(self.driver.execute_script, script, *arguments)

    async def until(self, is_right, selector="#banner"):
        await run_until(self.room, lambda: self.run(SHOWN, selector), is_right, selector)

    async def sees(self, text, within="#banner"):
        await self.until(lambda texts: any(text in each for each in texts), within)

    async def is_tidy(self):
        assert await self.run(LAYOUT_FAULTS) == []

    async def click(self, selector):
        await self.sees("", selector)
        await asyncio.to_thread(lambda: self.driver.find_element("css selector", selector).click())

    async def type(self, selector, text):
        await self.sees("", selector)
        await asyncio.to_thread(lambda: self.driver.find_element("css selector", selector).send_keys(text))

    async def drag(self, source, target):
        from selenium.webdriver.common.actions.action_builder import ActionBuilder

        start, end = [await self.run(PIXEL_OF, self.room.world.centre(cell)) for cell in (source, target)]
        mouse = ActionBuilder(self.driver, duration=50)
        mouse.pointer_action.move_to_location(*start).pointer_down().move_to_location(*end).pointer_up()
        await asyncio.to_thread(mouse.perform)


async def play_a_foul_and_its_repair(window, site):
    room = window.room
    await window.open(site.url)
    await window.click("[name=seat-2][value=person]")
    await window.is_tidy()
    await window.click("#start")
    await window.sees("Red: THROW")
    for value in (5, 2, 6):
        room.throw(value)
    room.move("red.1", "t0")
    room.die.load(3)
    await window.click("#die")
    await window.until(lambda _: room.actions[-1] == "throw 3")
    await window.drag("t0", "t4")
    await window.sees("1 back", ".repair")
    await window.is_tidy()
    assert await window.run(LIT_PIXELS) > 500
    await window.drag("t4", "t3")
    await window.sees("Yellow: THROW")


@story
async def test_the_table_the_live_view_past_games_staff_a_hand_and_the_counter(room, counter, tmp_path_factory):
    async with firefox(room) as window:
        async with virtual_site(room) as site:
            await play_a_foul_and_its_repair(window, site)
            await window.open(f"{site.url}/watch")
            await window.sees("Yellow: THROW")
            await window.is_tidy()

            await window.open(f"{site.url}/games")
            await window.click(".game-list a")
            await window.sees("The start")
            await window.is_tidy()

            await window.open(f"{site.url}/staff")
            await window.type("#pin", f"{PIN}{ENTER}")
            await window.sees("No faults.", "#faults")
            await window.click("[name=tab][value=settings]")
            await window.type("[name=name]", f"Window{ENTER}")
            await window.sees("Window", "#table-name")
            await window.is_tidy()
            await window.leave()

        window.room = river = Room(tmp_path_factory.mktemp("river"), "canoe")
        with closing(river):
            deal(river)
            async with real_site(river) as site:
                await window.open(f"{site.url}/S/{site.code_of('red')}")
                first = hand_of(river, "red")[0]
                await window.click("[data-card] button")
                await window.until(lambda _: river.actions[-1] == f"discard {first}")
                await window.is_tidy()
                await window.leave()

        window.room = room
        counter.take([letter("state", STATE), letter("game", RESULT)])
        with listen("127.0.0.1", 0) as listener:
            async with counter_site.serving(counter, listener, "Counter") as [address]:
                await window.open(address)
                await window.sees("Window", "#tables h2")
                await window.sees("", "#days svg")
                await window.is_tidy()
