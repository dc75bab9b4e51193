"""Everyday uses of the standard library, which need more than the bare interpreter has."""

import hashlib
import importlib
import importlib.metadata
import zoneinfo
from datetime import datetime

from tfwasm import Context, Guest, GuestError, Parameter

guest = Guest("ordinary", version="0.1.0")

PARIS = zoneinfo.ZoneInfo("Europe/Paris")


@guest.function(
    "pbkdf2",
    parameters=[
        Parameter("hash", "string", examples=["sha256"]),
        Parameter("password", "string"),
        Parameter("salt", "string"),
        Parameter("iterations", "number", examples=[2]),
        Parameter("length", "number", nullable=True, examples=[40]),
    ],
    returns="string",
)
def pbkdf2(
    context: Context, name: str, password: str, salt: str, iterations: int, length: int | None
) -> str:
    if iterations > 10_000 or (length or 0) > 100:
        raise GuestError("too much work")
    try:
        return hashlib.pbkdf2_hmac(name, password.encode(), salt.encode(), iterations, length).hex()
    except (TypeError, ValueError) as error:
        raise GuestError("cannot derive a key", str(error)) from error


@guest.function(
    "from_paris",
    parameters=[
        Parameter("time", "string", examples=["2024-07-01 12:00"]),
        Parameter("zone", "string", examples=["Asia/Tokyo"]),
    ],
    returns="string",
)
def from_paris(context: Context, time: str, zone: str) -> str:
    try:
        moment = datetime.strptime(time, "%Y-%m-%d %H:%M").replace(tzinfo=PARIS)
        return moment.astimezone(zoneinfo.ZoneInfo(zone)).strftime("%F %R %z %Z")
    except (ValueError, zoneinfo.ZoneInfoNotFoundError) as error:
        raise GuestError("cannot convert the time", str(error)) from error


@guest.function("zones", parameters=[Parameter("prefix", "string")], returns=("list", "string"))
def zones(context: Context, prefix: str) -> list[str]:
    return sorted(zone for zone in zoneinfo.available_timezones() if zone.startswith(prefix))


@guest.function("scrypt", returns="string")
def scrypt(context: Context) -> str:
    try:
        return hashlib.scrypt(b"", salt=b"", n=2, r=1, p=1).hex()
    except AttributeError as error:
        return str(error)


@guest.function(
    "styled",
    parameters=[Parameter("style", "string", examples=["camel"]), Parameter("text", "string")],
    returns="string",
)
def styled(context: Context, style: str, text: str) -> str:
    try:
        return str(importlib.import_module(f"styles.{style}").apply(text))
    except (ImportError, AttributeError, ValueError) as error:
        raise GuestError("no such style", str(error)) from error


@guest.function(
    "version",
    parameters=[Parameter("distribution", "string", examples=["ordinary-styles"])],
    returns="string",
)
def version(context: Context, distribution: str) -> str:
    try:
        return importlib.metadata.version(distribution)
    except (ImportError, ValueError) as error:
        raise GuestError("no such distribution", str(error)) from error
