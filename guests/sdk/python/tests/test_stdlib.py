import hashlib

import pytest
from tfwasm._stdlib import pbkdf2_hmac


@pytest.mark.parametrize("name", ["md5", "sha1", "sha256", "sha384", "sha3_256", "blake2s"])
def test_pbkdf2_agrees_with_openssl(name):
    block = hashlib.new(name).block_size
    for password in (b"", bytearray(b"a" * block), b"b" * (block + 1)):
        for iterations, length in [(1, None), (2, 1), (7, 100)]:
            arguments = (name, password, memoryview(b"salt"), iterations, length)
            assert pbkdf2_hmac(*arguments) == hashlib.pbkdf2_hmac(*arguments)


@pytest.mark.parametrize(
    ("arguments", "error"),
    [
        ((b"a", b"b", 0), ValueError),
        ((b"a", b"b", 1, 0), ValueError),
        ((8, b"b", 1), TypeError),
        ((b"a", 8, 1), TypeError),
    ],
)
def test_pbkdf2_refuses_what_openssl_refuses(arguments, error):
    with pytest.raises(error):
        pbkdf2_hmac("sha256", *arguments)
