import ctypes
import functools
import gettext
import json
import sys


@functools.cache
def catalog(file):
    with open(file, "rb") as compiled:
        return gettext.GNUTranslations(compiled)


def find(lookup):
    messages, key = catalog(lookup["file"]), lookup["key"]
    return messages.ngettext(key, key, lookup["count"]) if "count" in lookup else messages.gettext(key)


def printf(text, values):
    arguments = [value.encode() if isinstance(value, str) else value for value in values.values()]
    result = ctypes.create_string_buffer(10_000)
    ctypes.CDLL(None).snprintf(result, ctypes.c_size_t(len(result)), text.encode(), *arguments)
    return result.value.decode()


def percent(text, values):
    by_position = all(name.isdigit() for name in values)
    return text % (tuple(values.values()) if by_position else values)


def rst(text, _values):
    """Marked-up words are shown as ⟦words⟧. Any warning is an error."""
    from docutils import core, nodes

    document = core.publish_doctree(text, settings_overrides={"halt_level": 2, "report_level": 5})
    if [type(block) for block in document] != [nodes.paragraph]:
        raise ValueError("it is no longer one paragraph")

    # A link comes with a target that shows nothing, and an address is made a link unasked.
    parts = [part for part in document[0] if not isinstance(part, nodes.target)]
    is_plain = lambda part: isinstance(part, nodes.Text) or (isinstance(part, nodes.reference) and "name" not in part)
    return "".join(part.astext() if is_plain(part) else f"⟦{part.astext()}⟧" for part in parts)


FORMATTERS = {
    "plain": lambda text, _values: text,
    "c": printf,
    "python": percent,
    "python-brace": lambda text, values: text.format(**values),
    "rst": rst,
}


def show(lookup, formatting):
    try:
        is_formatted = lookup["values"] or formatting == "rst"
        return {"text": FORMATTERS[formatting if is_formatted else "plain"](find(lookup), lookup["values"])}
    except Exception as error:
        return {"error": repr(error)}


json.dump([show(lookup, sys.argv[1]) for lookup in json.load(sys.stdin.buffer)], sys.stdout)
