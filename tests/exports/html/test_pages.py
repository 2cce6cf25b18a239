import random


def test_a_damaged_cache_of_templates_changes_no_page(sample, tmp_path):
    command = ("backports", 126044, "--format=html")
    page, chance = sample.run(*command).stdout, random.Random(1)
    cached = list((tmp_path / "cache/templates").iterdir())
    assert cached
    for _ in range(3):
        for path in cached:
            content = bytearray(path.read_bytes())
            for place in chance.sample(range(200, len(content)), 20):
                content[place] ^= 0x55
            path.write_bytes(content)
        assert sample.run(*command).stdout == page
