from isles._native import _Array

def dice_photo(
    pixels: _Array,
) -> list[tuple[int, list[int], float, list[tuple[str, str]]]]: ...
