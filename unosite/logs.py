"""Keeps tokens out of the logs, whoever writes the line."""

import logging
import re

# Every address that works as a key: invitations, turn links, unsubscribing, confirming and resetting.
_TOKEN = re.compile(r"(/(?:join|turn|u|confirm-email|reset/key)/)[^/\s]+")


class Formatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        return _TOKEN.sub(r"\1<token>", super().format(record))
