"""Signs requests with the user's AWS credentials (SigV4), through botocore."""

import asyncio
import os
import re
from typing import Any

from yarl import URL

from redhanded.core.errors import Fault, TargetError, UsageError, missing_extra
from redhanded.targets.http.keys import Keys


def named_region() -> str:
    return (os.environ.get("AWS_REGION") or os.environ.get("AWS_DEFAULT_REGION", "")).strip()


class Signer:
    """Finds credentials as the AWS command does: in variables, a profile, or its single sign-on."""

    def __init__(self, keys: Keys) -> None:
        try:
            from botocore.session import Session
        except ImportError:
            raise missing_extra(
                "Without AWS_BEARER_TOKEN_BEDROCK, the bedrock target", "aws"
            ) from None
        self._keys = keys
        self._session = Session()
        self._credentials: Any = None

    def _current(self) -> Any:
        if self._credentials is None:
            # No host is contacted that the user did not name, so not EC2's metadata service either.
            self._session.get_component("credential_provider").remove("iam-role")
            self._credentials = self._session.get_credentials()
        if self._credentials is None:
            raise UsageError(
                "The bedrock target needs a key. Set AWS_BEARER_TOKEN_BEDROCK, or AWS_PROFILE, "
                "or AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY."
            )
        return self._credentials.get_frozen_credentials()

    async def credentials(self) -> Any:
        """Temporary ones are renewed when they expire, which can take a request of its own."""
        from botocore.exceptions import BotoCoreError, ClientError

        try:
            current = await asyncio.to_thread(self._current)
        except (BotoCoreError, ClientError) as error:
            raise TargetError(
                f"The AWS credentials could not be read: {self._keys.excerpt(str(error))} "
                "Check AWS_PROFILE, or sign in again.",
                Fault.MISCONFIGURED,
            ) from None
        for value in (current.access_key, current.secret_key, current.token):
            self._keys.add(value or "")
        return current

    async def signed(self, url: URL, body: bytes | None, headers: dict[str, str]) -> dict[str, str]:
        from botocore.auth import SigV4Auth
        from botocore.awsrequest import AWSRequest

        request = AWSRequest("POST", str(url), headers, body)
        host = re.search(r"bedrock-runtime(?:-fips)?\.([a-z0-9-]+)\.", url.host or "")
        region = host[1] if host else named_region()
        SigV4Auth(await self.credentials(), "bedrock", region).add_auth(request)
        return dict(request.headers)
