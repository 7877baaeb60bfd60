from tests.support.installation import ROOT
from tests.support.stack import compose_services


def test_only_nginx_has_a_port_and_that_is_on_loopback():
    ports = {name: service["ports"] for name, service in compose_services().items() if "ports" in service}
    assert [(name, port["host_ip"]) for name, each in ports.items() for port in each] == [
        ("nginx", "127.0.0.1")
    ]


def test_every_lasting_service_restarts_and_has_a_health_check():
    for name, service in compose_services().items():
        is_lasting = name not in ("secrets", "migrate")
        assert ("healthcheck" in service) == is_lasting == (service.get("restart") == "unless-stopped"), name


def test_nginx_reads_the_files_and_nothing_else():
    (volume,) = compose_services()["nginx"]["volumes"]
    assert (volume["source"], volume["read_only"]) == ("files", True)


def test_the_image_does_not_run_as_root_and_owns_its_volumes():
    dockerfile = (ROOT / "Dockerfile").read_text()
    assert "\nUSER dokodare\n" in dockerfile
    for service in compose_services().values():
        volumes = service["volumes"] if "build" in service else []
        assert all(each["target"] in dockerfile for each in volumes if each["type"] == "volume")


def test_djangos_deployment_check_is_clean_with_https(new_installation):
    installation = new_installation(DOKODARE_URL="https://captions.example.org")
    assert "no issues" in installation.run("check", "--deploy", "--fail-level", "WARNING")


def test_the_web_servers_know_where_the_port_is_published():
    for variables, expected in ({}, "127.0.0.1:8000"), ({"DOKODARE_PUBLISH": "0.0.0.0:80"}, "0.0.0.0:80"):
        assert compose_services(**variables)["web"]["environment"]["DOKODARE_PUBLISH"] == expected
