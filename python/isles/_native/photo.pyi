from isles._native import _Array

def dice_photo(
    pixels: _Array,
) -> tuple[list[tuple[int, list[int], float, list[str]]], list[list[int]], list[str]]: ...
