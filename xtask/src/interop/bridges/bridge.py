"""Usage: bridge.py SERVER_JSON. Makes each tool call on stdin and prints its result."""

import asyncio
import json
import sys

from mcp import Client, StdioServerParameters


async def relay(server: StdioServerParameters) -> None:
    async with Client(server) as client:
        # The library validates the listing, so a schema that it cannot use fails here.
        await client.list_tools()
        while line := await asyncio.to_thread(sys.stdin.readline):
            call = json.loads(line)
            result = await client.call_tool(call["name"], call["arguments"])
            print(result.model_dump_json(by_alias=True), flush=True)


asyncio.run(relay(StdioServerParameters(**json.loads(sys.argv[1]))))
