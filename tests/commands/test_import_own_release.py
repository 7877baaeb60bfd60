def test_a_release_adds_nothing_to_the_campaign_that_made_it(installation, tmp_path):
    table = tmp_path / "captions.csv"
    rows = ["a,部屋,人,座っている,", "a,部屋,人,座っている,", "a,庭,男性,立っている,tanaka"]
    table.write_text("\n".join(["clip,place,person,action,worker", *rows]), encoding="utf-8")
    installation.run("import_captions", table, "--create-clips", "--approved")
    installation.run("export_dataset", tmp_path / "release")
    installation.run("import_captions", tmp_path / "release")
    assert installation.python("print([Caption.objects.count(), Membership.objects.count()])") == [3, 1]
