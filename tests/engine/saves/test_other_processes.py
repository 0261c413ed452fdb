import sys

from across_versions import fingerprints, report_from


def test_a_new_process_with_another_hash_seed_and_no_numba_plays_and_replays_alike(tmp_path):
    ours = fingerprints(4, tmp_path)
    theirs = report_from(sys.executable, 12345, 0, 4, tmp_path)
    assert theirs["setting"].endswith("numba off")
    assert theirs["results"] == [ours, [digest for digest, _ in ours]]
    assert len({digest for digest, _ in ours}) == 4
