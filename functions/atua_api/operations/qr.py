"""A link as a QR code."""

import re


def as_svg(link: str) -> str:
    import zxingcpp  # Few requests need it, so other cold starts do not pay for it.

    svg = zxingcpp.create_barcode(link, zxingcpp.BarcodeFormat.QRCode, ec_level="L").to_svg()
    # With no size of its own, it fills whatever it is put into.
    up_to_its_size = r'(?s).*<svg width="(\d+)" height="\d+"'
    return re.sub(up_to_its_size, r'<svg viewBox="0 0 \1 \1"', svg, count=1)
