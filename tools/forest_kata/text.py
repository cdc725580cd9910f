"""Turns the bytes of somebody's file into text."""

# chardet, though slow to load: charset-normalizer takes valid UTF-8 such as "½" for cp1252.
# Given more to choose from, chardet takes "Größe" and "año" for Cyrillic or Japanese.
ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "cp1252")


def decode(data: bytes) -> str:
    """Never raises, and drops the byte order mark. Line endings stay as they are."""
    import chardet  # slow to import, and a worker never needs it

    found = chardet.detect(
        data, max_bytes=len(data) + 1, include_encodings=ENCODINGS, no_match_encoding="utf-8"
    )
    return data.decode(found["encoding"] or "utf-8", errors="replace")
