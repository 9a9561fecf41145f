import subprocess
import sys
from pathlib import Path

from tests.support.services import new_database, wait_for
from tests.support.site import RemoteProject, Site


def test_schemathesis_finds_no_server_error_and_no_answer_outside_the_schema(tmp_path, postgres):
    with Site(tmp_path, DATABASE_URL=new_database(postgres)) as site:
        site.serve("--no-workers")
        site.spawn("celery", "-A", "annotation_site", "worker", "--pool=solo", "--queues=loop,bulk")
        project = RemoteProject(manager := site.manager(), block_sizes=[20, 20])
        project.post("start")
        wait_for(lambda: project.progress()["blocks"])
        annotator = project.annotator("作業者").headers["Authorization"]
        (tmp_path / "schemathesis.toml").write_text(
            f"""
            parameters = {{ "path.project_id" = {project.id} }}
            headers = {{ Authorization = "{manager.headers["Authorization"]}" }}
            [[operations]]
            include-operation-id = "post_work"
            headers = {{ Authorization = "{annotator}" }}
            """
        )
        command = [
            *(Path(sys.executable).with_name("schemathesis"), "run", f"{site.url}/api/schema/", "--seed=1"),
            *("--phases=fuzzing", "--max-examples=8", "--max-redirects=0", "--suppress-health-check=all"),
            "--checks=not_a_server_error,response_schema_conformance",
            # These would shut the run itself out.
            *(
                f"--exclude-operation-id={name}"
                for name in ("delete_token", "delete_manager", "delete_annotator")
            ),
        ]
        assert subprocess.run(command, cwd=tmp_path).returncode == 0
