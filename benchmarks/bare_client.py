"""The least that a client can do: `python bare_client.py URL REQUESTS CONCURRENCY`."""

import asyncio
import sys

import aiohttp


async def main(url: str, requests: int, concurrency: int) -> None:
    numbers = iter(range(requests))

    async def worker(session: aiohttp.ClientSession) -> None:
        for number in numbers:
            body = {"model": "helpful", "messages": [{"role": "user", "content": f"Hi {number}"}]}
            async with session.post(f"{url}/chat/completions", json=body) as response:
                assert (await response.json())["choices"]

    async with aiohttp.ClientSession(connector=aiohttp.TCPConnector(limit=0)) as session:
        await asyncio.gather(*(worker(session) for _ in range(concurrency)))


if __name__ == "__main__":
    asyncio.run(main(sys.argv[1], int(sys.argv[2]), int(sys.argv[3])))
