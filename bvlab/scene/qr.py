"""A link's QR code."""

import io

import segno

MAX_BYTES = 1000


def qr_code(text: str) -> bytes:
    """The text's QR code, as SVG."""
    if not 0 < len(text.encode()) <= MAX_BYTES:
        raise ValueError(f"text must have from 1 to {MAX_BYTES} bytes.")
    image = io.BytesIO()
    segno.make_qr(text).save(image, kind="svg", light="white", omitsize=True)
    return image.getvalue()
