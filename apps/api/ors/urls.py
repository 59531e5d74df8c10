"""The standard's routes take a token and no cookie; `health` and the redirects take neither.

The page `episodes` is for anybody who is signed in.
"""

from django.urls import path

from apps.api.ors.views import episodes, listing, routing, sessions, working

OF_AN_ENVIRONMENT = {
    "tools": listing.tools,
    "splits": listing.splits,
    "tasks": listing.tasks,
    "num_tasks": listing.num_tasks,
    "task": listing.task,
    "task_range": listing.task_range,
    "prompt": working.prompt,
    "messages": working.messages,
    "task_tools": working.task_tools,
    "call": working.call,
    "score_group": working.score_group,
}

app_name = "ors"
urlpatterns = [
    path("models/", episodes.episode_list, name="episodes"),
    path("health", listing.health, name="health"),
    path("version", listing.version, name="version"),
    path("list_environments", listing.environments, name="list_environments"),
    path("create_session", sessions.create_session, name="create_session"),
    path("create", sessions.create, name="create"),
    path("ping", sessions.ping, name="ping"),
    path("delete", sessions.delete, name="delete"),
    path("delete_session", sessions.delete, name="delete_session"),
    *(path(f"<str:env>/{name}", view, name=name) for name, view in OF_AN_ENVIRONMENT.items()),
    *(path(name, routing.to_environment, name=f"bare_{name}") for name in OF_AN_ENVIRONMENT),
]
