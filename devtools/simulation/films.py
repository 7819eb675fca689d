"""A simulated film as a video file."""

import cv2


def save_film(film, path, per_second):
    writer = cv2.VideoWriter(str(path), cv2.VideoWriter.fourcc(*"mp4v"), per_second, film.camera.size)
    for timed in film.frames(per_second):
        writer.write(timed.frame)
    writer.release()
