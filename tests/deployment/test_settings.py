"""Each test reads the settings in a new process, as a deployment does."""

import json
import secrets

import pytest
from django.core.checks import run_checks

from mimo_site import environment, redacting
from mimo_site.environment import BadSetting
from tests.support.console import Console
from tests.support.needs import free_port

PASSWORD = "hunter2hunter2"
TEAM = {"DATABASE_URL": "postgres://mimo@127.0.0.1/mimo", "REDIS_URL": "redis://127.0.0.1"}
full = pytest.mark.full


def deploy_check(home, **variables):
    result = Console(home, **variables).run("check", "--deploy", "--fail-level", "WARNING", check=False)
    return result.returncode, result.stdout + result.stderr


def test_a_public_https_address_makes_the_deployment_check_clean(tmp_path):
    found = deploy_check(tmp_path, MIMO_URL="https://console.example.org", **TEAM)
    assert found == (0, "System check identified no issues (0 silenced).\n")


@full
@pytest.mark.parametrize("variables", [{}, TEAM, {"MIMO_URL": "http://localhost:9000"}])
def test_on_loopback_only_the_checks_for_tls_are_silent(tmp_path, variables):
    assert deploy_check(tmp_path, **variables) == (0, "System check identified no issues (4 silenced).\n")


@full
@pytest.mark.parametrize(
    "variables",
    [
        {"MIMO_URL": "http://console.example.org"},
        {"MIMO_ALLOWED_HOSTS": "console.example.org"},
        {"MIMO_TRUSTED_ORIGINS": "https://console.example.org"},
    ],
)
def test_any_other_address_without_tls_is_warned_of(tmp_path, variables):
    status, said = deploy_check(tmp_path, **variables)
    assert status == 1
    assert all(words in said for words in ("set MIMO_URL", "security.W012", "(0 silenced)"))


@pytest.mark.parametrize(
    ("url", "origin", "host"),
    [
        ("https://Console.Example.org:443/", "https://console.example.org", "console.example.org"),
        ("https://[::1]:8443", "https://[::1]:8443", "[::1]"),
        ("http://10.0.0.5:8000", "http://10.0.0.5:8000", "10.0.0.5"),
    ],
)
def test_the_public_address_is_written_as_a_browser_writes_its_origin(url, origin, host):
    assert environment.public_address(url) == environment.PublicAddress(origin, host)


@pytest.mark.parametrize(
    "url",
    [
        "example.org",
        "https://",
        "https://a.org/console",
        "https://a:b@a.org",
        "https://a.org:x",
        "https://*.org",
    ],
)
def test_a_public_address_that_cannot_work_is_refused(url):
    with pytest.raises(BadSetting, match="MIMO_URL must be like"):
        environment.public_address(url)


@pytest.mark.parametrize(
    ("database", "redis", "words"),
    [
        ("", f"redis://:{PASSWORD}@cache", "but DATABASE_URL is not"),
        (f"mysql://me:{PASSWORD}@db/mimo", "", "must name a PostgreSQL database"),
        ("sqlite:///console.sqlite3", "", "Unset it to use SQLite"),
        (f"me:{PASSWORD}@db/mimo", "", "DATABASE_URL must be like"),
        (f"postgres://me:{PASSWORD}@db", "", "DATABASE_URL must be like"),
        *((f"postgres://me:12{mark}{PASSWORD}@db/mimo", "", "%2F") for mark in "/?#[ "),
        *((TEAM["DATABASE_URL"], f"redis://me:12{mark}{PASSWORD}@cache", "%2F") for mark in "/?#[ "),
        (TEAM["DATABASE_URL"], f"amqp://:{PASSWORD}@cache", "REDIS_URL must be like"),
        (TEAM["DATABASE_URL"], "redis://cache/first", "REDIS_URL must be like"),
    ],
)
def test_a_malformed_service_address_is_refused_without_quoting_it(database, redis, words):
    with pytest.raises(BadSetting, match=words) as refusal:
        environment.check_services(database, redis)
    assert PASSWORD not in str(refusal.value)


@pytest.mark.parametrize("url", ["postgres:///mimo", "postgresql://me:a%2Fb@[::1]:5432/mimo?sslmode=require"])
def test_a_socket_and_options_are_allowed_in_the_databases_address(url):
    assert environment.check_services(url, "rediss://me:a%40b@cache:6380/2?ssl_cert_reqs=required") is None


def test_numbers_are_read_strictly_and_a_key_may_start_with_a_dollar(monkeypatch):
    for name, value in {"EMPTY": "", "HOURS": "2h30", "KEY": "$HOME"}.items():
        monkeypatch.setenv(name, value)
    env = environment.Environment()
    assert (env.int("EMPTY", 8), env.str("KEY", "")) == (8, "$HOME")
    with pytest.raises(BadSetting, match="HOURS must be a number"):
        env.float("HOURS", 1)


@pytest.mark.parametrize(
    ("variables", "words"),
    [
        ({"REDIS_URL": f"redis://:{PASSWORD}@127.0.0.1"}, "Team mode needs both"),
        ({"MIMO_MAX_SANDBOXES": "many"}, "MIMO_MAX_SANDBOXES must be a whole number"),
        ({"MIMO_LOG_LEVEL": "loud"}, "MIMO_LOG_LEVEL must be"),
        ({"MIMO_HOME": __file__}, "MIMO_HOME must be a folder"),
        ({"MIMO_STORAGE_OPTIONS": f"key={PASSWORD}"}, "must be a JSON object"),
        pytest.param({"MIMO_STORAGE_BACKEND": "absent.Storage"}, "Install its package", marks=full),
        pytest.param({"MIMO_STORAGE_OPTIONS": json.dumps({"key": PASSWORD})}, "argument 'key'", marks=full),
        pytest.param({"MIMO_URL": "https://a.org", "MIMO_SECRET_KEY": PASSWORD}, "KEY is weak", marks=full),
    ],
)
def test_a_bad_setting_stops_a_command_with_a_message(console, variables, words):
    console.environment.update(variables)
    result = console.run("sign_in_link", check=False)
    assert (result.returncode, result.stdout) == (1, "")
    assert words in result.stderr
    assert "Traceback" not in result.stderr and PASSWORD not in result.stderr


@full
def test_a_database_that_does_not_answer_is_named_without_its_password(tmp_path):
    port = free_port()
    console = Console(tmp_path, DATABASE_URL=f"postgres://me:{PASSWORD}@127.0.0.1:{port}/mimo")
    for command in ("serve", "migrate", "doctor"):
        result = console.run(command, check=False)
        said = result.stdout + result.stderr
        assert result.returncode == 1
        assert f"PostgreSQL at 127.0.0.1:{port}/mimo cannot be used" in said and "Connection refused" in said
        assert "Traceback" not in said and PASSWORD not in said


def test_passwords_are_taken_out_of_another_librarys_error(settings):
    settings.DATABASE_URL, settings.REDIS_URL = "postgres://me:a%2Fb@db/mimo", "redis://cache?password=open"
    settings.STORAGES = {**settings.STORAGES, "default": {"OPTIONS": {"login": {"key": PASSWORD}}}}
    assert (
        redacting.without_secrets(OSError(f"no a/b, a%2Fb, open or {PASSWORD}\nmore")) == "no …, …, … or …."
    )


def test_a_weak_key_is_a_warning_until_there_is_a_public_address(settings):
    assert run_checks(tags=["security"]) == []
    settings.SECRET_KEY = secrets.token_hex(8)
    assert [message.id for message in run_checks(tags=["security"])] == ["mimo.W001"]


@full
def test_another_storage_backend_gets_its_options(console, tmp_path):
    console.environment["MIMO_STORAGE_BACKEND"] = "django.core.files.storage.FileSystemStorage"
    console.environment["MIMO_STORAGE_OPTIONS"] = json.dumps({"location": str(tmp_path / "elsewhere")})
    save = "import io, django.core.files.storage as s; s.default_storage.save('a', io.BytesIO(b'b'))"
    console.run("shell", "--no-imports", "--command", save)
    assert (tmp_path / "elsewhere/a").read_text() == "b"


def test_a_load_balancer_may_ask_by_any_name_but_gets_no_page(client, settings):
    settings.SECURE_SSL_REDIRECT = True
    assert client.get("/healthz", headers={"Host": "10.0.0.5:8000"}).content == b"ok\n"
    assert client.get("/tasks/", headers={"Host": "10.0.0.5:8000"}).status_code == 400
