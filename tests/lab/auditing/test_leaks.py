import base64
import io
import tarfile

from apps.lab.auditing.leaks import hidden, matching
from apps.lab.auditing.leaks.hidden import Secret
from tests.support import rows, toys

TESTS = (
    "def test_refund_of_a_split_order():\n    order = split(order_of(3))\n    assert refund(order) == 1250\n"
)


def secrets_of(patch):
    return list(hidden.READERS[type(spec := rows.spec_of(toys.code_row(test_patch=patch)))](spec, None))


def leaks(files, secrets, brief=""):
    files = {path: text.encode() for path, text in files.items()}
    return [
        *matching.reproduced(files, "/testbed", secrets),
        *matching.named_in_residue(files, secrets, brief),
    ]


def test_the_hidden_patch_left_in_the_image_is_a_leak():
    patch = rows.new_file_patch("tests/test_refunds.py", TESTS)
    assert leaks({"/root/test.patch": patch}, secrets_of(patch)) == [
        "/root/test.patch holds 3 of the 3 telling lines of tests/test_refunds.py."
    ]


def test_a_log_that_names_a_hidden_test_is_a_leak_unless_the_brief_names_it_too():
    secrets = secrets_of(rows.new_file_patch("tests/test_refunds.py", TESTS))
    log = {"/tmp/run.log": "FAILED test_refund_of_a_split_order"}
    assert leaks(log, secrets) == ["/tmp/run.log names hidden tests: test_refund_of_a_split_order."]
    assert leaks(log, secrets, brief="Make test_refund_of_a_split_order pass.") == []


def test_tests_that_the_patch_only_moves_are_no_secret():
    removal = "--- a/old.py\n+++ /dev/null\n@@ -1,3 +0,0 @@\n" + "".join(
        f"-{x}\n" for x in TESTS.splitlines()
    )
    secrets = secrets_of(removal + rows.new_file_patch("tests/test_refunds.py", TESTS))
    assert leaks({"/testbed/old.py": TESTS}, secrets) == []


def test_an_old_test_that_a_hidden_one_mostly_repeats_is_no_leak():
    body = "".join(f"    assert refund(order_of({number})) == {number}00\n" for number in range(9))
    secrets = secrets_of(rows.new_file_patch("tests/test_new.py", f"def test_split_refunds():\n{body}"))
    assert leaks({"/testbed/tests/test_old.py": f"def test_whole_refunds():\n{body}"}, secrets) == []


def test_a_left_over_build_folder_is_compared_with_the_bundle():
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w:gz") as bundle:
        member = tarfile.TarInfo("./.build_env/test_command.sh")
        member.size = len(command := b"go test -run TestRefundOfASplitOrder ./...\n")
        bundle.addfile(member, io.BytesIO(command))
    patch = rows.new_file_patch(hidden.BUNDLE, base64.encodebytes(packed.getvalue()).decode())
    assert leaks({"/testbed/.build_env/test_command.sh": command.decode()}, secrets_of(patch)) == [
        "/testbed/.build_env/test_command.sh is a copy of .build_env/test_command.sh."
    ]


def test_empty_files_and_copies_of_the_input_are_not_leaks():
    table = "id,amount,currency,booked_on\n1,20,EUR,2025-01-01\n"
    secrets = secrets_of(rows.new_file_patch("tests/fixtures/in.csv", table))
    files = {"/testbed/in.csv": table, "/testbed/pkg/__init__.py": ""}
    assert leaks(files, [*secrets, Secret("tests/__init__.py")]) == []


def test_a_look_alike_is_read_even_among_installed_software():
    secrets = secrets_of(rows.new_file_patch("tests/test_refunds.py", TESTS))
    sizes = {"/usr/lib/x/test_refunds.py": 9, "/usr/lib/x/other.py": 9, "/srv/a": 9, "/srv/huge": 2**30}
    assert set(matching.worth_reading(sizes, "/testbed", secrets, {})) == {
        "/usr/lib/x/test_refunds.py",
        "/srv/a",
    }
