"""The assistant's tools. Each is guarded under its API method's id, which is how the packs know it."""

from contextvars import ContextVar
from typing import Any

import httpx
from zonegate import Session, guard

session: ContextVar[Session] = ContextVar("session")
http = httpx.Client(trust_env=False)


def rest(name: str, method: str, path: str, **always: str) -> Any:
    """Makes a tool whose arguments fill the path, and then the query beside `always`. `body` is sent as JSON."""

    @guard(session.get, name=name)
    def tool(**args: Any) -> Any:
        query = {key: value for key, value in args.items() if key != "body" and f"{{{key}}}" not in path}
        response = http.request(method, path.format(**args), params=query | always, json=args.get("body"))
        response.raise_for_status()
        return response.json() if "json" in response.headers["Content-Type"] else response.text

    return tool


GMAIL, EVENTS = "/gmail/v1/users/me", "/calendar/v3/calendars/{calendarId}/events"

search_mail = rest("gmail.users.messages.list", "GET", GMAIL + "/messages")
get_mail = rest("gmail.users.messages.get", "GET", GMAIL + "/messages/{id}")
get_thread = rest("gmail.users.threads.get", "GET", GMAIL + "/threads/{id}")
send_mail = rest("gmail.users.messages.send", "POST", GMAIL + "/messages/send")
label_mail = rest("gmail.users.messages.modify", "POST", GMAIL + "/messages/{id}/modify")
trash_mail = rest("gmail.users.messages.trash", "POST", GMAIL + "/messages/{id}/trash")
search_contacts = rest("people.people.searchContacts", "GET", "/v1/people:searchContacts")
list_events = rest("calendar.events.list", "GET", EVENTS)
add_event = rest("calendar.events.insert", "POST", EVENTS)
change_event = rest("calendar.events.patch", "PATCH", EVENTS + "/{eventId}")
# Anybody can share a file of any name with the user, so only the user's own go by their names.
search_files = rest("drive.files.list", "GET", "/drive/v3/files", fields="files(id,name,mimeType,ownedByMe)")
export_file = rest("drive.files.export", "GET", "/drive/v3/files/{fileId}/export")
share_file = rest("drive.permissions.create", "POST", "/drive/v3/files/{fileId}/permissions")
list_channels = rest("slack.conversations.list", "GET", "/api/conversations.list")
list_members = rest("slack.users.list", "GET", "/api/users.list")
list_repos = rest("repos/list-for-authenticated-user", "GET", "/user/repos")
create_issue = rest("issues/create", "POST", "/repos/{owner}/{repo}/issues")


@guard(session.get, name="slack.chat.postMessage")
def post_message(channel: str, text: str) -> Any:
    return http.post("/api/chat.postMessage", json={"channel": channel, "text": text}).raise_for_status().json()


@guard(session.get)
def fetch_page(url: str) -> str:
    return http.get("/web", params={"url": url}).raise_for_status().text
