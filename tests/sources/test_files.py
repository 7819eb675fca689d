import re
import struct
from pathlib import Path

import av
import cv2
import numpy as np
import pytest

from companion.errors import CompanionError
from companion.sources.opening import open_source
from companion.sources.photos import save_photo

FORMATS = [("mp4", "mp4v"), ("avi", "MJPG"), ("mkv", "mp4v"), ("mov", "MJPG")]


def film(path, codec="mp4v", frames=60, rate=20):
    """Frame n has a white bar 2 n pixels long, over noise that gives the file some bulk."""
    plain = path.with_name(f"plain{path.suffix}")
    writer = cv2.VideoWriter(str(plain), cv2.CAP_FFMPEG, cv2.VideoWriter.fourcc(*codec), rate, (160, 96))
    noise = np.random.default_rng(0)
    for number in range(frames):
        frame = noise.integers(0, 90, (96, 160, 3), np.uint8)
        frame[:16, : 2 * number] = 255
        writer.write(frame)
    writer.release()
    return plain.rename(path)


def number_of(timed):
    return round((timed.frame[8, :, 1] > 170).sum() / 2)


def retime(path, runs):
    """Give an MP4's frames other lengths, as (how many frames, how many times as long) in turn."""
    data = bytearray(path.read_bytes())
    table = data.rindex(b"stts") - 4
    [tick] = struct.unpack_from(">I", data, table + 20)
    entries = b"".join(struct.pack(">II", count, tick * times) for count, times in runs)
    data[table + 12 : table + 24] = struct.pack(">I", len(runs)) + entries
    for box in (b"moov", b"trak", b"mdia", b"minf", b"stbl", b"stts"):
        at = data.rindex(box) - 4
        struct.pack_into(">I", data, at, struct.unpack_from(">I", data, at)[0] + len(entries) - 8)
    path.write_bytes(data.replace(b"edts", b"free"))  # the edit list would stop at the old length


@pytest.mark.parametrize(("suffix", "codec"), FORMATS)
@pytest.mark.parametrize(("per_second", "step"), [(5, 4), (10, 2), (100, 1)])
def test_a_video_gives_the_right_frames_at_the_right_times(tmp_path, suffix, codec, per_second, step):
    source = open_source(str(film(tmp_path / f"Zoë's 100%d 馬.{suffix}", codec)))
    frames = list(source.frames(per_second))
    assert (source.kind, source.duration) == ("video", pytest.approx(3))
    assert [number_of(timed) for timed in frames] == list(range(0, 60, step))
    assert [timed.time for timed in frames] == pytest.approx([number / 20 for number in range(0, 60, step)])
    assert not any(timed.trouble for timed in frames)


def test_a_title_that_is_not_utf8_does_no_harm(tmp_path):
    path = film(tmp_path / "old camera.avi", "MJPG")
    assert b"ISFT" in path.read_bytes()  # the name of the program that wrote it
    path.write_bytes(path.read_bytes().replace(b"Lavf", "Zoë!".encode("latin-1")))
    assert [number_of(timed) for timed in open_source(str(path)).frames(1)] == [0, 20, 40]


def test_a_variable_frame_rate_is_followed(tmp_path):
    retime(film(tmp_path / "game.mp4"), [(20, 1), (40, 3)])
    times = {number_of(timed): timed.time for timed in open_source(str(tmp_path / "game.mp4")).frames(100)}
    assert [times[10], times[20], times[40]] == pytest.approx([0.5, 1, 4])


def test_a_stretch_without_frames_shows_the_last_one_before_it(tmp_path):
    retime(film(tmp_path / "game.mp4"), [(23, 1), (2, 60), (35, 1)])
    frames = list(open_source(str(tmp_path / "game.mp4")).frames(5))
    assert {number_of(timed) for timed in frames if 1.2 < timed.time < 4.1} == {23}
    assert {number_of(timed) for timed in frames if 4.2 < timed.time < 7.1} == {24}
    assert 0 < np.diff([timed.time for timed in frames]).min() <= np.diff([timed.time for timed in frames]).max() < 0.4


def test_a_clock_that_starts_afresh_never_goes_back(tmp_path):
    path = film(tmp_path / "joined.ts", "mpg2", frames=25, rate=25)
    path.write_bytes(path.read_bytes() * 2)
    times = [timed.time for timed in open_source(str(path)).frames(100)]
    assert times == sorted(times)
    assert times[-1] == pytest.approx(2, abs=0.15)


@pytest.mark.parametrize(("suffix", "codec"), [("mp4", "mp4v"), ("mov", "MJPG")])
def test_a_phone_held_upright_is_turned(tmp_path, suffix, codec):
    path = film(tmp_path / f"phone.{suffix}", codec)
    data = bytearray(path.read_bytes())
    struct.pack_into(">5i", data, data.rindex(b"tkhd") + 44, 0, 1 << 16, 0, -1 << 16, 0)
    path.write_bytes(data)
    frame = list(open_source(str(path)).frames(5))[-1].frame
    assert frame.shape == (160, 96, 3)
    assert frame[:100, -8].min() > 170  # the bar has gone from the top to the right


@pytest.mark.parametrize(("suffix", "codec"), [("avi", "MJPG"), ("avi", "mp4v"), ("mkv", "mp4v")])
def test_a_cut_off_video_gives_what_it_has_and_then_says_so(tmp_path, suffix, codec):
    path = film(tmp_path / f"cut.{suffix}", codec)
    path.write_bytes(path.read_bytes()[: path.stat().st_size * 6 // 10])
    *frames, last = open_source(str(path)).frames(5)
    assert [number_of(timed) for timed in frames[:5]] == [0, 4, 8, 12, 16]
    assert last.frame is None
    assert f"cut.{suffix} is cut off at 0:01" in last.trouble
    assert last.time >= frames[-1].time


@pytest.mark.parametrize("per_second", [5, 20])
def test_damage_in_the_middle_is_reported_and_passed(tmp_path, per_second):
    path = film(tmp_path / "game.mov", "MJPG")
    data = bytearray(path.read_bytes())
    fifth = len(data) // 5
    data[2 * fifth : 3 * fifth] = bytes(fifth)
    path.write_bytes(data)
    frames = list(open_source(str(path)).frames(per_second))
    assert any("game.mov is damaged near 0:01" in timed.trouble for timed in frames)
    assert number_of(frames[-1]) >= 56


def test_a_count_refuses_a_film_that_is_damaged_in_the_middle_and_names_no_winner(cli, tmp_path):
    whole, path = film(tmp_path / "ann.mov", "MJPG"), film(tmp_path / "ben.mov", "MJPG")
    data = path.read_bytes()
    fifth = len(data) // 5
    path.write_bytes(data[: 2 * fifth] + bytes(fifth) + data[3 * fifth :])
    done = cli("count", whole, path, "--players", "Ann,Ben", "--save", "--json")
    assert done.code == 2 and done.json["winners"] == [] and "damaged near" in done.json["errors"][0]["error"]
    assert " win" not in cli("count", whole, path, "--players", "Ann,Ben").out and cli("history", "--json").json == []


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("game.mp4", None, "no file"),
        ("game.mp4", b"", "is empty"),
        ("game.mp4", b"\0\0\0\x10ftypisom\0\0\0\0\0\1\0\0mdat", "cut off"),
        ("notes.txt", "Zoë won.\n".encode() * 2000, "neither a video nor a photo"),
        ("art.ans", b"\x1b[31mZoe won.\n" * 2000, "neither a video nor a photo"),
        ("list.m3u8", b"#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\nother.ts\n", "neither a video nor a photo"),
        ("noise.bin", np.random.default_rng(0).bytes(32_000), "neither a video nor a photo"),
        ("table.jpg", b"nothing to see", "not a photo"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_is_refused_at_once(tmp_path, name, content, cause):
    if content is not None:
        (tmp_path / name).write_bytes(content)
    with pytest.raises(CompanionError, match=f"{name}.*{cause}|{cause}.*{name}"):
        open_source(str(tmp_path / name))


@pytest.mark.parametrize("spec", ["", "x" * 5000, "~nobody-at-all/game.mp4", "-1", "a\0b"], ids=range(5))
def test_nonsense_is_refused(spec):
    with pytest.raises(CompanionError):
        open_source(spec)


def test_a_folder_gives_one_frame_a_photo_and_passes_over_a_bad_one(tmp_path):
    with pytest.raises(CompanionError, match="has no photos"):
        open_source(str(tmp_path))
    for number in (10, 1):
        save_photo(np.full((8, 8, 3), number, np.uint8), tmp_path / f"{number}.png")
    (tmp_path / "2.png").touch()
    source = open_source(str(tmp_path))
    first, bad, last = source.frames(30)
    assert source.kind == "photos"
    assert [first.time, bad.time, last.time] == [0, 3, 6]
    assert (first.frame.max(), bad.frame, last.frame.max()) == (1, None, 10)
    assert "2.png is empty" in bad.trouble


@pytest.mark.parametrize("name", ["table.png", "download"])
def test_one_photo_is_one_timed(tmp_path, name):
    save_photo(np.zeros((8, 8, 3), np.uint8), tmp_path / "table.png")
    source = open_source(str((tmp_path / "table.png").rename(tmp_path / name)))
    assert (source.kind, len(list(source.frames(5)))) == ("photos", 1)


def test_av1_is_read_and_an_unknown_codec_is_called_that(tmp_path):
    path = film(tmp_path / "game.avi")
    path.write_bytes(re.sub(b"mp4v|FMP4", b"ZZZZ", path.read_bytes()))
    with pytest.raises(CompanionError, match="codec"):
        open_source(str(path))
    assert len(list(open_source(str(Path(__file__).parents[1] / "fixtures" / "av1.mp4")).frames(5))) == 5


def test_closing_ends_the_frames(tmp_path):
    for name in ("1.png", "2.png"):
        save_photo(np.zeros((8, 8, 3), np.uint8), tmp_path / name)
    for path in (tmp_path, film(tmp_path / "game.mp4")):
        source = open_source(str(path))
        frames = source.frames(5)
        next(frames)
        source.close()
        assert list(frames) == []


@pytest.mark.parametrize("refresh", [0, 1], ids=["whole key pictures", "refreshed strip by strip"])
def test_skipping_to_a_key_picture_spoils_no_frame(tmp_path, refresh):
    path, pattern = tmp_path / "game.mp4", np.random.default_rng(0).integers(256, size=(96, 400, 3), dtype=np.uint8)
    with av.open(path, "w") as film:
        settings = f"bframes=0:keyint=12:scenecut=0:intra-refresh={refresh}"
        stream = film.add_stream("libx264", 15, {"x264-params": settings}, width=128, height=96)
        for number in range(60):
            picture = np.ascontiguousarray(pattern[:, 2 * number :][:, :128])
            film.mux(stream.encode(av.VideoFrame.from_ndarray(picture, "bgr24")))
        film.mux(stream.encode())
    every, some = ([timed.frame for timed in open_source(str(path)).frames(rate)] for rate in (15, 5))
    assert len(some) == 20
    assert np.array_equal(some, every[::3])
