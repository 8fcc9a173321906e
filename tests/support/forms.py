"""Sending a page's own form through the test client, as a browser would."""

from tests.support.visits import page


def submit(client, shown, button, **typed):
    """Press ``button`` on the page ``shown``, with these fields changed and the rest as they stand."""
    pressed = page(shown).select_one(button)
    form, fields = pressed.find_parent("form"), {}
    for field in form.select("input[name], select[name]"):
        if field.name == "select":
            fields[field["name"]] = [(field.select_one("[selected]") or field.option)["value"]]
        elif field.get("type") not in ("checkbox", "radio"):
            fields[field["name"]] = [field.get("value", "")]
        elif field.has_attr("checked"):
            fields.setdefault(field["name"], []).append(field.get("value", "on"))
    if pressed.has_attr("name"):
        fields[pressed["name"]] = pressed.get("value", "")
    assert typed.keys() <= {field["name"] for field in form.select("[name]")}
    return client.post(pressed.get("formaction") or form.get("action") or shown.request["PATH_INFO"], fields | typed)
