#!/usr/bin/env python3
"""Writes plain.glb, a skinned, morphed, textured and animated worm, and has the exporters' tools compress it.

Needs `gltf-transform` (@gltf-transform/cli) and `gltfpack` from npm on the path. Run it in this folder.
"""
import json, math, struct, subprocess, zlib

SIDES, RINGS = 8, 6
blob, views, accessors = b"", [], []


def view(data):
    global blob
    views.append({"buffer": 0, "byteOffset": len(blob), "byteLength": len(data)})
    blob += data + b"\0" * (-len(data) % 4)
    return len(views) - 1


def accessor(rows, code="f"):
    kind = {1: "SCALAR", 2: "VEC2", 3: "VEC3", 4: "VEC4", 16: "MAT4"}[len(rows[0])]
    data = b"".join(struct.pack(f"<{len(row)}{code}", *row) for row in rows)
    ends = {"min": [min(it) for it in zip(*rows)], "max": [max(it) for it in zip(*rows)]}
    component = {"f": 5126, "H": 5123}[code]
    accessors.append({"bufferView": view(data), "componentType": component, "count": len(rows), "type": kind, **ends})
    return len(accessors) - 1


def png(rows):
    def chunk(kind, data):
        return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))

    header = struct.pack(">IIBBBBB", len(rows[0]) // 3, len(rows), 8, 2, 0, 0, 0)
    pixels = zlib.compress(b"".join(b"\0" + bytes(row) for row in rows))
    return b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", header) + chunk(b"IDAT", pixels) + chunk(b"IEND", b"")


grid = [(side / SIDES, ring / RINGS) for ring in range(RINGS + 1) for side in range(SIDES + 1)]
outward = [(math.sin(u * math.tau), 0, math.cos(u * math.tau)) for u, _ in grid]
firsts = [ring * (SIDES + 1) + side for ring in range(RINGS) for side in range(SIDES)]
primitive = {
    "attributes": {
        "POSITION": accessor([(x * 0.3, v * 2, z * 0.3) for (x, _, z), (_, v) in zip(outward, grid)]),
        "NORMAL": accessor(outward),
        "TEXCOORD_0": accessor(grid),
        "COLOR_0": accessor([(1, 1 - v / 2, 1, 1) for _, v in grid]),
        "JOINTS_0": accessor([(0, 1, 0, 0) for _ in grid], "H"),
        "WEIGHTS_0": accessor([(1 - v, v, 0, 0) for _, v in grid]),
    },
    "targets": [{"POSITION": accessor([(x * v * 0.4, 0, z * v * 0.4) for (x, _, z), (_, v) in zip(outward, grid)])}],
    "indices": accessor([(at + step,) for at in firsts for step in (0, 1, SIDES + 2, 0, SIDES + 2, SIDES + 1)], "H"),
    "material": 0,
}
times = accessor([(0,), (1,)])
keys = {
    "rotation": [(0, 0, 0, 1), (0, 0, 0.6, 0.8)],
    "translation": [(0, 1, 0), (0.2, 1.2, 0)],
    "weights": [(0,), (1,)],
}
document = {
    "asset": {"version": "2.0"},
    "scene": 0,
    "scenes": [{"nodes": [0, 2]}],
    "nodes": [{"name": "tail", "children": [1]}, {"name": "head", "translation": [0, 1, 0]}, {"mesh": 0, "skin": 0}],
    "meshes": [{"primitives": [primitive], "weights": [0.25]}],
    "skins": [{
        "joints": [0, 1],
        "inverseBindMatrices": accessor([(1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, -y, 0, 1) for y in (0, 1)]),
    }],
    "animations": [{
        "name": "nod",
        "samplers": [{"input": times, "output": accessor(values)} for values in keys.values()],
        "channels": [
            {"sampler": at, "target": {"node": 2 if path == "weights" else 1, "path": path}}
            for at, path in enumerate(keys)
        ],
    }],
    "materials": [{"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}, "metallicFactor": 0}}],
    "textures": [{"source": 0}],
    "images": [{
        "bufferView": view(png([[it for x in range(4) for it in (250 - 30 * y, 200, 90 + 40 * x)] for y in range(4)])),
        "mimeType": "image/png",
    }],
    "accessors": accessors,
    "bufferViews": views,
    "buffers": [{"byteLength": len(blob)}],
}


def write(name):
    text = json.dumps(document, separators=(",", ":")).encode()
    text += b" " * (-len(text) % 4)
    chunks = struct.pack("<I4s", len(text), b"JSON") + text + struct.pack("<I4s", len(blob), b"BIN") + blob
    with open(name, "wb") as file:
        file.write(struct.pack("<4sII", b"glTF", 2, 12 + len(chunks)) + chunks)


write("plain.glb")
# Draco's usual method reorders vertices, so the tools use it only where there are no morph targets.
del primitive["targets"], document["meshes"][0]["weights"], document["animations"][0]["channels"][2]
write("unmorphed.glb")

for command in [
    "gltf-transform draco unmorphed.glb draco.glb",
    "gltf-transform draco plain.glb draco-sequential.glb --method sequential",
    "gltf-transform meshopt plain.glb meshopt.glb",
    "gltf-transform webp plain.glb webp.glb --lossless true",
    "gltfpack -i plain.glb -o quantized.glb",
    "gltfpack -i plain.glb -o meshopt-filters.glb -cc -vpf",
    "gltfpack -i plain.glb -o meshopt-khr.glb -cz -ce khr",
]:
    subprocess.run(command.split(), check=True)
