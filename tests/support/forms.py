"""Sending a page's own form through the test client, as a browser would."""

from tests.support.visits import page


def submit(client, shown, button, **typed):
    """Press ``button`` on the page ``shown``, with these fields changed and the rest as they stand."""
    pressed = page(shown).select_one(button)
    assert typed.keys() <= {field["name"] for field in pressed.find_parent("form").select("[name]")}
    return press(client, shown, pressed, typed)


def press(client, shown, pressed, typed=None, fill=None):
    """``fill`` is for the fields of any form that are empty."""
    *_, document = pressed.parents
    form = document.find(id=pressed["form"]) if pressed.has_attr("form") else pressed.find_parent("form")
    fields = {}
    for field in form.select("input[name], select[name]"):
        if field.name == "select":
            fields[field["name"]] = [(field.select_one("[selected]") or field.option)["value"]]
        elif field.get("type") not in ("checkbox", "radio"):
            fields[field["name"]] = [field.get("value") or (fill or {}).get(field["name"], "")]
        elif field.has_attr("checked"):
            fields.setdefault(field["name"], []).append(field.get("value", "on"))
    if pressed.has_attr("name"):
        fields[pressed["name"]] = pressed.get("value", "")
    action = pressed.get("formaction") or form.get("action") or shown.request["PATH_INFO"]
    return client.post(action, fields | (typed or {}))
