"""companion.txt, for a Pi with no panel."""

import configparser

import pytest

from companion.appliance.setup_file import main
from companion.config import Config
from tests.cafe.bar import from_the_manual

EXAMPLE = from_the_manual("ini").replace("4 to 12 digits of your own", "0482")


@pytest.fixture
def boot(tmp_path, capsys):
    (tmp_path / "settings.toml").write_text('[table]\ndata_folder = "data"')

    def boot_with(text, encoding="utf-8"):
        (tmp_path / "companion.txt").write_text(text, encoding)
        status = main(tmp_path / "companion.txt", tmp_path / "settings.toml")
        profile, report = capsys.readouterr()
        return status, profile, report, Config(tmp_path / "data")

    return boot_with


def test_the_manuals_file_as_notepad_saves_it_makes_a_counter(boot):
    status, profile, report, config = boot(EXAMPLE.replace("\n", "\r\n"), "utf-16")
    assert (status, config.settings.table.counter, config.settings.table.name) == (0, True, "Bar")
    assert config.try_pin("0482", 0).accepted
    assert "psk=its\\spassword\n" in profile
    assert "0482" not in report
    assert "its password" not in report


def test_a_networks_name_and_password_stay_text(boot):
    _, profile, _, _ = boot('PIN: 0482\nWi-Fi = Café; [ipv4]\nwifi password = " a\\n#b=c "')
    keyfile = configparser.ConfigParser(interpolation=None)
    keyfile.read_string(profile)
    assert bytes(map(int, keyfile["wifi"]["ssid"].split(";")[:-1])).decode() == "Café; [ipv4]"
    assert keyfile["wifi-security"]["psk"] == r"\sa\\n#b=c\s"


@pytest.mark.parametrize(
    ("text", "remedy"),
    [
        (from_the_manual("ini"), "Use 4 to 12 digits"),
        ("name = Bar", "has no pin"),
        ("pin = 0000", "too easy"),
        (f"{EXAMPLE}pin = 1234", "line 7: pin is given twice"),
        (f"{EXAMPLE}its password", "line 7: write a key"),
        (EXAMPLE.replace("language", "langage"), 'Did you mean "language"'),
        (EXAMPLE.replace("= yes", "= perhaps"), "counter"),
        (EXAMPLE.replace("its password", "short"), "8 to 63"),
        ("pin = 0482\nwifi_password = its password", "must name the network"),
        ("{\\rtf1 pin = 0482}", "Make Plain Text"),
        ("#" * 5000, "larger than the limit"),
    ],
    ids=lambda value: value[-20:],
)
def test_a_mistake_is_named_and_changes_nothing(boot, text, remedy):
    status, profile, report, config = boot(text)
    assert (status, profile, config.has_pin, config.changes) == (1, "", False, [])
    assert remedy in report
    assert "its password" not in report
