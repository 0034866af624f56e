"""A tab with no browser: it speaks the browser's protocol to a server on loopback."""

import asyncio
import time
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, field
from urllib.parse import urlencode

import psutil
import requests
from streamlit.proto.Alert_pb2 import Alert
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.asyncio.client import ClientConnection, connect

PATIENCE = 300  # seconds
WHOLE_RUN = ForwardMsg.FINISHED_SUCCESSFULLY, ForwardMsg.FINISHED_WITH_COMPILE_ERROR


@dataclass
class Shown:
    """The seconds until a page's first picture and until its script's end, and its errors."""

    picture: float | None = None
    whole: float = 0.0
    errors: list[str] = field(default_factory=list)


def _begins_page(message: ForwardMsg) -> bool:
    return message.HasField("new_session") and not message.metadata.run.fragment_ids


class Visitor:
    def __init__(self, address: str, socket: ClientConnection) -> None:
        self.address, self.socket = address, socket
        self.session = self.uploader = self.fragment = self._script = ""
        self.timer: float | None = None  # the seconds between runs of the fragment
        self._link = BackMsg()

    async def receive(self) -> ForwardMsg:
        message = ForwardMsg.FromString(await self.socket.recv())
        if _begins_page(message):
            self.session, self.timer = message.new_session.initialize.session_id, None
        if message.HasField("navigation"):
            self._script = message.navigation.page_script_hash
        if message.HasField("auto_rerun"):
            self.fragment, self.timer = message.auto_rerun.fragment_id, message.auto_rerun.interval
        self.uploader = message.delta.new_element.file_uploader.id or self.uploader
        return message

    async def open(self, page: str, settings: Mapping[str, str]) -> Shown:
        self._link.rerun_script.page_name = page
        self._link.rerun_script.query_string = urlencode(settings)
        return await self._run(self._link)

    async def upload(self, name: str, content: bytes) -> Shown:
        """To the open page's uploader."""
        request = BackMsg()
        request.file_urls_request.session_id = self.session
        request.file_urls_request.file_names.append(name)
        await self.socket.send(request.SerializeToString())
        while not (message := await self.receive()).HasField("file_urls_response"):
            pass
        urls = message.file_urls_response.file_urls[0]
        await asyncio.to_thread(self._put, urls.upload_url, name, content)
        request.CopyFrom(self._link)
        widget = request.rerun_script.widget_states.widgets.add(id=self.uploader)
        widget.file_uploader_state_value.uploaded_file_info.add(
            name=name, size=len(content), file_id=urls.file_id, file_urls=urls
        )
        return await self._run(request)

    def _put(self, path: str, name: str, content: bytes) -> None:
        with requests.Session() as http:
            http.trust_env = False
            token = http.get(f"{self.address}/_stcore/health").cookies["_streamlit_xsrf"]
            file, headers = {"file": (name, content)}, {"X-Xsrftoken": token}
            http.put(self.address + path, files=file, headers=headers).raise_for_status()

    async def _run(self, request: BackMsg) -> Shown:
        shown, start, begun = Shown(), time.perf_counter(), False
        await self.socket.send(request.SerializeToString())
        async with asyncio.timeout(PATIENCE):
            while True:
                message = await self.receive()
                shown.whole = time.perf_counter() - start
                begun |= _begins_page(message)
                if not begun:  # These are still from a fragment of the page before.
                    continue
                element = message.delta.new_element
                if shown.picture is None and '"scene"' in element.bidi_component.json:
                    shown.picture = shown.whole
                if element.HasField("exception") or element.alert.format == Alert.ERROR:
                    shown.errors.append(element.alert.body or element.exception.message)
                if message.HasField("script_finished") and message.script_finished in WHOLE_RUN:
                    return shown

    async def tick(self) -> None:
        request = BackMsg()
        request.CopyFrom(self._link)
        request.rerun_script.page_script_hash = self._script  # or a fragment's rerun goes home
        request.rerun_script.fragment_id, request.rerun_script.is_auto_rerun = self.fragment, True
        await self.socket.send(request.SerializeToString())

    async def follow(self) -> None:
        """Stay until the page's sweep has ended."""
        if self.timer:
            await self.tick()
        while self.timer:
            await self.receive()

    async def watch(self, seconds: float) -> None:
        """Stay on the page, whose timer keeps a sweep or a progress bar going."""
        end = time.monotonic() + seconds
        while (left := end - time.monotonic()) > 0:
            with suppress(TimeoutError):
                async with asyncio.timeout(min(left, self.timer or left)):
                    while True:
                        await self.receive()
            if self.timer and time.monotonic() < end:
                await self.tick()


@asynccontextmanager
async def visiting(address: str) -> AsyncIterator[Visitor]:
    stream = f"ws{address[4:]}/_stcore/stream"
    async with connect(stream, max_size=None, proxy=None, ping_interval=None) as socket:
        yield Visitor(address, socket)


def resident_megabytes(server: psutil.Process) -> float:
    """With its workers."""
    return sum(each.memory_info().rss for each in [server, *server.children(True)]) / 1e6


def cpu_seconds(server: psutil.Process) -> float:
    return sum(sum(each.cpu_times()[:4]) for each in [server, *server.children(True)])
