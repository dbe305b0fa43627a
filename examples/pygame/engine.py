"""A tile map drawn by pygame. It answers each request on its standard input with a frame."""

import json
import sys

import pygame

TILE = 16
BACKGROUND = "#ff00ff"
GRASS = ("#3f9b4b", "#2f7d3c")


def tile_rect(column: int, row: int, zoom: float, rounds_size: bool) -> pygame.Rect:
    side = TILE * zoom
    left = round(column * side)
    top = round(row * side)
    if rounds_size:
        # The classic fault: a rounded size does not always reach the next tile's rounded place.
        return pygame.Rect(left, top, int(side), int(side))
    right = round((column + 1) * side)
    bottom = round((row + 1) * side)
    return pygame.Rect(left, top, right - left, bottom - top)


def draw(width: int, height: int, zoom: float, rounds_size: bool) -> pygame.Surface:
    frame = pygame.Surface((width, height))
    frame.fill(BACKGROUND)
    for row in range(int(height / TILE / zoom) + 1):
        for column in range(int(width / TILE / zoom) + 1):
            frame.fill(GRASS[(row + column) % 2], tile_rect(column, row, zoom, rounds_size))
    return frame


def serve() -> None:
    for line in sys.stdin:
        request = json.loads(line)
        answer = {"id": request["id"]}
        try:
            frame = draw(request["width"], request["height"], **request["params"])
            pygame.image.save(frame, request["output"])
        except (pygame.error, TypeError) as error:
            answer["error"] = str(error)
        print(json.dumps(answer), flush=True)


if __name__ == "__main__":
    serve()
