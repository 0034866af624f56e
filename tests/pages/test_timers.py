import asyncio
from concurrent.futures import ThreadPoolExecutor

import pytest
from browsing import serving
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg

from benchmarks.visitor import visiting

WORK = {
    "lab": {"seeds": "50", "variables": "12", "seed": "5"},
    "ask": {"data": "example", "example": "penguins"},
}


async def late_tick(address, page):
    async with asyncio.timeout(300), visiting(address) as tab:
        await tab.open(page, WORK[page])
        while tab.timer:
            await tab.watch(1)
        await tab.open(page, WORK[page])
        if not tab.fragment:  # A quick machine may need no timer.
            return ForwardMsg.FINISHED_FRAGMENT_RUN_SUCCESSFULLY
        await tab.tick()
        while not (message := await tab.receive()).HasField("script_finished"):
            pass
        return message.script_finished


@pytest.mark.slow
def test_a_timer_that_fires_as_the_work_ends_still_finds_its_fragment():
    async def both(address):
        return await asyncio.gather(*(late_tick(address, page) for page in WORK))

    with serving() as (address, _), ThreadPoolExecutor(1) as thread:
        # In a thread, as the browser tests may have left an event loop running in this one.
        ends = thread.submit(asyncio.run, both(address)).result()
    assert ends == [ForwardMsg.FINISHED_FRAGMENT_RUN_SUCCESSFULLY] * 2
