"""The bot in a terminal, where one keyboard speaks for everybody: "Ana: join".

ATUA_URL=http://127.0.0.1:8000 ATUA_API_KEY=… .venv/bin/python examples/chat/terminal.py
"""

import os
import sys
from threading import Event, Thread

import httpx

from bot import Bot
from live import follow


class Terminal:
    def say(self, text: str) -> None:
        print(text, flush=True)

    def whisper(self, person: str, text: str) -> None:
        print(f"(to {person}) {text}", flush=True)

    def ask(self, person: str, question: str) -> str:
        return input(f"(to {person}) {question}\n> ")


if __name__ == "__main__":
    key, stop = os.environ["ATUA_API_KEY"], Event()
    api = httpx.Client(base_url=os.environ["ATUA_URL"], headers={"Authorization": f"Bearer {key}"})
    bot = Bot(api, Terminal())
    following = Thread(target=follow, args=(bot, key, stop), daemon=True)
    following.start()
    print('Type a name and a message, such as "Ana: help".')
    for line in sys.stdin:
        person, _, message = line.partition(":")
        bot.hear(person.strip(), message.strip())
    stop.set()
    following.join()
    if bot.match:
        bot.catch_up()
