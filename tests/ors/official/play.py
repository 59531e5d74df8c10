"""Play the episodes that the argument plans, all at once, and print what the client made of them."""

import asyncio
import json
import sys

from openreward import AsyncOpenReward
from openreward.api.errors import ToolFailed


async def play(client, name, task_id, calls, variant=None):
    env = client.environments.get(name, variant=variant)
    task = next(each for each in await env.list_tasks("train") if each.task_spec["id"] == task_id)
    secrets, model = {"openai_api_key": "sk-of-the-client"}, {"MODEL_NAME": "official"}
    async with env.session(task, secrets, env_overrides=model) as session:
        seen = {
            "prompt": (await session.get_prompt())[0].text,
            "tools": [tool["name"] for tool in await session.list_tools("openai")],
            "results": [],
        }
        for tool, given in calls:
            try:
                said = await (session.call_tool(tool, given) if tool else session.call_terminal_tool(given))
                seen["results"].append({**vars(said), "blocks": None, "text": said.blocks[0].text})
            except ToolFailed as failure:
                seen["results"].append({"failed": str(failure)})
        return seen


async def main(plans):
    client = AsyncOpenReward()
    played = await asyncio.gather(*(play(client, *plan) for plan in plans.values()))
    print(json.dumps(dict(zip(plans, played, strict=True))))


asyncio.run(main(json.loads(sys.argv[1])))
