import asyncio
import gc
import json
import os
import sys
from pathlib import Path

CONFIGURATION = Path("/opt/mimo-console/configuration.json")


async def main() -> None:
    # Starting makes many objects and little garbage.
    gc.disable()
    from systems_host import control, loading, web
    from systems_host.calls import Calls
    from systems_host.log import Log

    configuration = json.loads(CONFIGURATION.read_bytes())
    os.chdir("/work")
    # Last, so that a system named `calendar` or `email` hides no library from the others.
    sys.path.append(str(loading.TOOLS))
    systems = loading.load_all(sorted(configuration["ports"]), configuration["load_seconds"])
    calls = Calls(systems, Log(**configuration["log"]), configuration["call_seconds"])
    sockets = web.listen(systems, configuration["ports"])
    gc.freeze()
    gc.enable()
    async with await control.listen(calls):
        await web.serve(calls, sockets)


if __name__ == "__main__":
    asyncio.run(main())
