"""Worlds of LDtk and Tiled, with doors and links, against a plain search."""

import json
import random
import subprocess
from collections import deque

import pytest

CELL = 8
COLOURS = "Red", "Blue"
FLAGS = ["--world", "--from", "Hero", "--require", "Goal", "--steps", "--format", "jsonl"]
FLAGS += ["--link", "Pad.to"]
FLAGS += [f"--door=Door[lock={colour}]=Key[colour={colour}]" for colour in COLOURS]


def reach(binary, *arguments):
    return subprocess.run([binary, "reach", *arguments], capture_output=True, text=True)


def random_world(seed, *, is_tiled):
    """Levels of (depth, top, left, rows), and objects of (name, fields, level, row, col)."""
    rng = random.Random(seed)
    levels, objects = [], []
    places = [
        (depth, row, col) for depth in range(2 - is_tiled) for row in range(3) for col in range(3)
    ]
    for depth, row, col in rng.sample(places, 7):
        rows = [[rng.choice([0, 0, 0, 2, 1]) for _ in range(13)] for _ in range(9)]
        levels.append((depth, 9 * row - 11, 13 * col + row - 5, rows))
    if seed % 2:
        levels.append((0, 50_000, 70_000, [[0, 0, 0]] * 9))
    kinds = [("Hero", {})] + [("Goal", {})] * 6 + [("Pad", {})] * 10
    for colour in COLOURS:
        kinds += [("Key", {"colour": colour})] + [("Door", {"lock": colour})] * 25
    floor = [
        (nth, row, col)
        for nth, (*_, rows) in enumerate(levels)
        for row, cells in enumerate(rows)
        for col, cell in enumerate(cells)
        if cell != 1
    ]
    for (name, fields), cell in zip(kinds, rng.sample(floor, len(kinds)), strict=True):
        objects.append((name, dict(fields), *cell))
    for name, fields, level, *_ in objects:
        if name == "Pad":
            near = [nth for nth, other in enumerate(objects) if other[2] == level or not is_tiled]
            fields["to"] = rng.choice(near)
    return levels, objects


def save_ldtk(folder, levels, objects):
    def entity(nth):
        name, fields, _, row, col = objects[nth]
        values = {key: {"entityIid": f"e{to}"} if key == "to" else to for key, to in fields.items()}
        listed = [{"__identifier": key, "__value": value} for key, value in values.items()]
        place = {"px": [col * CELL, row * CELL], "width": CELL, "height": CELL}
        return {"__identifier": name, "iid": f"e{nth}", "fieldInstances": listed, **place}

    def level(nth, depth, top, left, rows):
        grid = {"__cWid": len(rows[0]), "__cHei": len(rows), "__gridSize": CELL}
        values = [cell for cells in rows for cell in cells]
        entities = [entity(index) for index, one in enumerate(objects) if one[2] == nth]
        return {
            "identifier": f"L{nth}",
            **{"worldDepth": depth, "worldY": top * CELL, "worldX": left * CELL},
            **{"pxHei": len(rows) * CELL, "pxWid": len(rows[0]) * CELL},
            "layerInstances": [
                {"__identifier": "Things", "__type": "Entities", "entityInstances": entities},
                {"__identifier": "Ground", "__type": "IntGrid", "intGridCsv": values, **grid},
            ],
        }

    path = folder / "game.ldtk"
    path.write_text(json.dumps({"levels": [level(nth, *one) for nth, one in enumerate(levels)]}))
    return path, "--wall-layer", "Ground=1"


def save_tiled(folder, levels, objects):
    (folder / "maps").mkdir()
    tiles = [{"id": 0, "properties": [{"name": "hard", "type": "bool", "value": True}]}]
    (folder / "tiles.tsj").write_text(json.dumps({"tiles": tiles}))
    maps = []
    for nth, (_, top, left, rows) in enumerate(levels):
        # Each map counts its objects from 1.
        own = [index for index, one in enumerate(objects) if one[2] == nth]
        things = []
        for index in own:
            name, fields, _, row, col = objects[index]
            values = {key: own.index(to) + 1 if key == "to" else to for key, to in fields.items()}
            listed = [{"name": key, "value": value} for key, value in values.items()]
            place = {"x": col * CELL, "y": row * CELL, "width": CELL, "height": CELL}
            things.append({"id": own.index(index) + 1, "type": name, "properties": listed, **place})
        saved = {
            **{"width": len(rows[0]), "height": len(rows), "tilewidth": CELL, "tileheight": CELL},
            "tilesets": [{"firstgid": 1, "source": "../tiles.tsj"}],
            "layers": [
                {"type": "tilelayer", "data": [cell for cells in rows for cell in cells]},
                {"type": "objectgroup", "objects": things},
            ],
        }
        (folder / f"maps/{nth}.tmj").write_text(json.dumps(saved))
        maps.append({"fileName": f"maps/{nth}.tmj", "x": left * CELL, "y": top * CELL})
    (folder / "game.world").write_text(json.dumps({"maps": maps, "type": "world"}))
    return folder / "game.world", "--wall-property", "hard"


def search(levels, objects, moves):
    """The area, the steps to each goal, and the number of cells of floor that are no door."""
    floor = {
        (depth, top + row, left + col)
        for depth, top, left, rows in levels
        for row, cells in enumerate(rows)
        for col, cell in enumerate(cells)
        if cell != 1
    }
    sites = [
        (levels[at][0], levels[at][1] + row, levels[at][2] + col) for *_, at, row, col in objects
    ]
    fields = {site: one[1] for site, one in zip(sites, objects, strict=True)}
    steps, seen, queue = {}, set(), deque([(sites[0], frozenset(), 0)])
    while queue:
        site, keys, count = queue.popleft()
        here = fields.get(site, {})
        if site not in floor or (site, keys) in seen or here.get("lock") not in {None, *keys}:
            continue
        seen.add((site, keys))
        steps.setdefault(site, count)
        keys |= {here.get("colour")}
        near = [(site[0], site[1] + down, site[2] + right) for down, right in moves]
        near += [sites[here["to"]]] if "to" in here else []
        queue.extend((other, keys, count + 1) for other in near)
    goals = sorted((one[2], nth) for nth, one in enumerate(objects) if one[0] == "Goal")
    sealed = {site for site in floor - set(steps) if "lock" not in fields.get(site, {})}
    return len(steps), [steps.get(sites[nth]) for _, nth in goals], sizes_of_areas(sealed, moves)


def sizes_of_areas(cells, moves):
    sizes = []
    while cells:
        area = [cells.pop()]
        for depth, row, col in area:
            near = cells & {(depth, row + down, col + right) for down, right in moves}
            cells -= near
            area += near
        sizes.append(len(area))
    return sorted(sizes)


@pytest.mark.parametrize("save", [save_ldtk, save_tiled])
@pytest.mark.parametrize("seed", range(12))
def test_a_world_gives_what_a_plain_search_does(binary, tmp_path, save, seed):
    world = random_world(seed, is_tiled=save is save_tiled)
    moves = [(0, 1), (1, 0), (0, -1), (-1, 0)]
    moves += [(1, 1), (1, -1), (-1, 1), (-1, -1)] if seed % 3 == 0 else []
    flags = *FLAGS, "--connectivity", str(len(moves)), "--picture", tmp_path / "world.png"
    done = reach(binary, *save(tmp_path, *world), *flags)
    found, (area, steps, sealed) = json.loads(done.stdout), search(*world, moves)
    assert (found["area"], [goal["steps"] for goal in found["goals"]]) == (area, steps)
    assert sorted(one["area"] for one in found["sealed"]) == sealed
    assert done.returncode == (None in steps)
    for miss in found["unreachable"]:
        assert f"`Goal` at {miss['row']},{miss['col']} in level `{miss['level']}`" in done.stderr
    assert (tmp_path / "world.png").exists()


def test_a_long_staircase_of_levels_takes_no_memory_for_the_space_beside_it(binary, tmp_path):
    levels = [(0, 19 * nth, 20 * nth, [[0] * 20] * 20) for nth in range(1000)]
    objects = [("Hero", {}, 0, 0, 0), ("Goal", {}, 999, 19, 19)]
    found = json.loads(reach(binary, *save_ldtk(tmp_path, levels, objects), *FLAGS[:8]).stdout)
    assert found["area"] == 400_000
    assert found["goals"] == [{"level": "L999", "row": 19_000, "col": 19_999, "steps": 38_999}]


def test_a_linear_layout_and_a_pattern_lay_levels_side_by_side(binary, tmp_path):
    world = [(0, 0, 0, [[0, 0]]), (0, 0, 0, [[0, 1]])], []
    path, *flags = save_ldtk(tmp_path, *world)
    for layout, area in ("LinearHorizontal", "3\n"), ("Free", ""):
        path.write_text(json.dumps(json.loads(path.read_text()) | {"worldLayout": layout}))
        done = reach(binary, path, *flags, "--world", "--from", "0,0")
        assert done.stdout == area
    assert "`L0` and `L1` overlap, and only one has a wall at 0,1" in done.stderr

    path, *flags = save_tiled(tmp_path, *world)
    for nth in 0, 1:
        (tmp_path / f"maps/{nth}.tmj").rename(tmp_path / f"maps/x{nth}y0.tmj")
    path = tmp_path / "maps/all.world"
    for step, area in (2 * CELL, "3\n"), (2 * CELL + 3, ""):
        path.write_text(
            json.dumps({"patterns": [{"regexp": r"x(\d+)y(\d+)", "multiplierX": step}]})
        )
        done = reach(binary, path, *flags, "--world", "--from", "0,0")
        assert done.stdout == area
    assert "their cells do not line up" in done.stderr


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        ("--world --require Key[colour=Green]", "the values of `colour` are `Blue`, `Red`"),
        ("--world --door Door[lok=Red]=Key", "the fields of `Door` are `lock`"),
        ("--world --link Pad.target", "the fields of `Pad` are `to`"),
        ("--world --link Pat.to", "the objects are `Door`, `Goal`, `Hero`, `Key`, `Pad`"),
        ("--world --link Key.colour", "which is the id of no object in this world"),
        ("--world --to 9000,0", "the goal 9000,0 is in no level"),
        ("--link Pad.to", "--world follows links between levels"),
        ("--link Pad", "as in Teleporter.destination"),
    ],
)
def test_a_name_that_is_unknown_is_an_error_that_lists_the_others(binary, tmp_path, flags, words):
    saved = save_ldtk(tmp_path, *random_world(0, is_tiled=False))
    done = reach(binary, *saved, "--from", "Hero", *flags.split())
    assert done.returncode == 2
    assert words in done.stderr
