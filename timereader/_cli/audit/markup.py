"""Building a page as a tree, so that a log's words can only ever be text in it."""

from xml.etree.ElementTree import Element

Child = Element | str | None


def tag(name: str, *children: Child, **attributes: str) -> Element:
    """`name` may have classes after dots. An underscore in an attribute's name stands for a hyphen."""
    kind, *classes = name.split(".")
    element = Element(kind, {key.replace("_", "-"): value for key, value in attributes.items()})
    if classes:
        element.set("class", " ".join(classes))
    for child in children:
        if isinstance(child, Element):
            element.append(child)
        elif child and len(element):
            element[-1].tail = (element[-1].tail or "") + child
        elif child:
            element.text = (element.text or "") + child
    return element
