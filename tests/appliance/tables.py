"""Tables as folders with a settings file, and the words that stories about their backups need."""

import hashlib
import io
import tarfile
import zipfile
from contextlib import closing
from pathlib import Path

from companion.cli import main
from companion.config import load_config
from companion.config.export import every_key
from companion.store.store import Store, stored_games
from tests.store.played import random_game

FIXTURES = Path(__file__).with_name("fixtures")


class Card:
    def __init__(self, folder, settings="", data="data"):
        folder.mkdir(exist_ok=True)
        self.folder, self.data, self.file = folder, folder / data, folder / "companion.toml"
        self.file.write_text(f'[table]\ndata_folder = "{data}"\n{settings}')

    @classmethod
    def written_by(cls, commit, folder):
        """That commit's own daemon played a game to its end, and lost its power in the next."""
        card = cls(folder)
        with tarfile.open(FIXTURES / f"table-{commit}.tar.gz") as archive:
            for member in filter(tarfile.TarInfo.isfile, archive):
                (folder / member.name).parent.mkdir(exist_ok=True)
                (folder / member.name).write_bytes(archive.extractfile(member).read())
        return card

    def with_games(self, *ids):
        with closing(Store(self.data)) as store:
            for game_id in ids:
                store.save(*random_game(actions=6, game_id=game_id), {})
        return self

    @property
    def config(self):
        return load_config(self.file)

    @property
    def settings(self):
        keys = every_key(self.config.settings)
        del keys["table"]["data_folder"]
        return keys

    @property
    def games(self):
        return games_in(self.data)

    def run(self, *words):
        return main([*map(str, words), "--config", str(self.file)])

    def back_up(self):
        path = self.folder.with_suffix(".backup")
        assert self.run("backup", "-o", path) == 0
        return path

    def restore(self, path):
        assert self.run("restore", path) == 0
        return self


def games_in(folder):
    with stored_games(folder) as games:
        return {game.id: (game, games.entries(game.id)) for game in games.recent(100)}


def everything_in(folder):
    return {str(path.relative_to(folder)): path.is_file() and path.read_bytes() for path in folder.rglob("*")}


def members_of(content):
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def repacked(content, changes):
    """A backup with other members, whose checksum is right."""
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.comment = b"board-companion-backup sha256:" + b"0" * 64
        for name, member in (members_of(content) | changes).items():
            archive.writestr(name, member)
    body = packed.getvalue()[:-64]
    return body + hashlib.sha256(body).hexdigest().encode()
