"""Azure OpenAI, where a deployment's name stands for the model."""

import os
from urllib.parse import quote

from yarl import URL

from redhanded.core.formatting import excerpt
from redhanded.core.target import TargetKind
from redhanded.targets.hosted.base_urls import below
from redhanded.targets.hosted.openai import NEW_CAP_FIRST, Chat
from redhanded.targets.hosted.parameters import CAP, Paths


class Azure(Chat):
    kind = "azure"
    default_url = ""
    where_variable = "AZURE_OPENAI_ENDPOINT"
    url_variables = (where_variable,)
    key_variables = ("AZURE_OPENAI_API_KEY",)
    key_header = "api-key"
    usual_path = ""

    def endpoint(self, base: URL) -> URL:
        """The dated API if a version is given, else the v1 API."""
        version = base.query.get("api-version") or os.environ.get("OPENAI_API_VERSION", "").strip()
        if "/deployments/" in base.path:
            url = below(base, self.path)
        elif version and "/openai/v1" not in base.path:
            url = below(base, f"/openai/deployments/{quote(self.model, safe='')}{self.path}")
        else:
            return below(base, f"/openai/v1{self.path}")
        return url.update_query({"api-version": version}) if version else url

    def parameter_paths(self, url: URL) -> Paths:
        return {**self.paths, CAP: NEW_CAP_FIRST}

    def model_step(self) -> str:
        return f"Check that '{excerpt(self.model, 80)}' is a deployment's name, not the model's."


AZURE = TargetKind("A deployment on Azure OpenAI", "azure:my-deployment", Azure)
