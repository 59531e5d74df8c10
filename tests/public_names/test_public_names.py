from tests.public_names.names import current, promised


def test_no_promised_route_command_flag_setting_or_column_has_gone():
    names = promised()
    assert {name.split()[0] for name in names} == {"route", "socket", "command", "setting", "column"}
    assert sorted(names - current()) == []
