from tests.support.api import ApiProject


def test_without_the_extra_the_pages_say_how_to_get_it(client, monkeypatch):
    monkeypatch.setattr("pssa_core.bert.is_installed", lambda: False)
    project = ApiProject()
    refusals = [
        project.change(use_encoder=True),
        project.client.post("/api/projects/", {"name": "a", "template": "bert"}),
    ]
    assert all('pip install ".[bert]"' in response.json()["error"] for response in refusals)
    assert len(project.client.get("/api/projects/").json()) == 1
    client.force_login(project.owner)
    assert "pip install" in client.get(f"/projects/{project.id}/plan/").text
