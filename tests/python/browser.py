"""Drives a headless Chromium through the pipes of its DevTools protocol."""

import itertools
import json
import os
import subprocess


class Browser:
    def __init__(self, program, profile):
        commands_in, self._commands = os.pipe()
        self._replies, replies_out = os.pipe()
        flags = [
            "--headless",
            "--no-sandbox",
            "--disable-gpu",
            "--disable-background-networking",
            "--disable-component-update",
            "--host-resolver-rules=MAP * ~NOTFOUND",
            "--remote-debugging-pipe",
            f"--user-data-dir={profile}",
            "--window-size=1100,700",
        ]
        # Chromium expects its two pipes as the descriptors 3 and 4.
        start = f'exec "$0" "$@" 3<&{commands_in} 4>&{replies_out}'
        self._process = subprocess.Popen(
            ["bash", "-c", start, program, *flags],
            pass_fds=(commands_in, replies_out),
            stderr=subprocess.DEVNULL,
        )
        os.close(commands_in)
        os.close(replies_out)
        self._numbers = itertools.count()
        self._unread = b""
        self._session = {}
        self.events = []
        tab = self.call("Target.createTarget", url="about:blank")
        self._session = self.call("Target.attachToTarget", flatten=True, **tab)
        for domain in ("Page", "Network", "Log"):
            self.call(f"{domain}.enable")

    def close(self):
        os.close(self._commands)
        self._process.wait(60)
        os.close(self._replies)

    def _next_message(self):
        while b"\0" not in self._unread:
            more = os.read(self._replies, 1 << 20)
            assert more, "Chromium has ended"
            self._unread += more
        message, self._unread = self._unread.split(b"\0", 1)
        self.events.append(json.loads(message))
        return self.events[-1]

    def call(self, method, **parameters):
        number = next(self._numbers)
        os.write(
            self._commands,
            json.dumps(
                {"id": number, "method": method, "params": parameters, **self._session}
            ).encode()
            + b"\0",
        )
        while (message := self._next_message()).get("id") != number:
            pass
        return message["result"]

    def open(self, path):
        self.events.clear()
        self.call("Page.navigate", url=path.resolve().as_uri())
        while not self.events_named("Page.loadEventFired"):
            self._next_message()

    def events_named(self, name):
        return [event["params"] for event in self.events if event.get("method") == name]

    def value_of(self, expression):
        reply = self.call(
            "Runtime.evaluate", expression=expression, returnByValue=True, awaitPromise=True
        )
        assert "exceptionDetails" not in reply, reply
        return reply["result"].get("value")
