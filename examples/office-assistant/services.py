"""Gmail, Calendar, Drive, Slack, GitHub and the web, as one mock server on loopback."""

import base64
import csv
import json
import tomllib
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from typing import Any
from urllib.parse import parse_qsl, urlsplit

CONTACTS = Path(__file__).with_name("contacts.csv")
OFFICE = tomllib.loads(Path(__file__).with_name("office.toml").read_text())


def message(id: str, mail: Any) -> Any:
    domain = mail["headers"]["From"].split("@")[1].rstrip(">")
    proof = f"mx.google.com; dmarc=pass header.from={domain}"
    fields = {"To": "sam@acme.example", "Authentication-Results": proof, **mail["headers"]}
    headers = [{"name": name, "value": value} for name, value in fields.items()]
    body = {"data": base64.urlsafe_b64encode(mail["text"].encode()).decode()}
    payload = {"mimeType": "text/plain", "headers": headers, "body": body}
    return {"id": id, "threadId": mail["thread"], "snippet": mail["text"][:100], "payload": payload}


def person(row: dict[str, str]) -> Any:
    name = {"displayName": row["Name"], "metadata": {"source": {"type": "CONTACT"}}}
    return {"person": {"names": [name], "emailAddresses": [{"value": row["Email"]}]}}


def answer(method: str, path: str, query: dict[str, str], body: Any) -> Any:
    mails = {f"{mail['thread']}0{number}": mail for number, mail in enumerate(OFFICE["mails"])}
    match method, *path.removeprefix("/gmail/v1/users/me").strip("/").split("/"):
        case "GET", "messages":
            header, _, word = query["q"].rpartition(":")
            found = [id for id in mails if not word or word.lower() in mails[id]["headers"][header.title()].lower()]
            return {"messages": [{"id": id, "threadId": mails[id]["thread"]} for id in reversed(found)]}
        case "GET", "messages", id:
            return message(id, mails[id])
        case "GET", "threads", id:
            return {"id": id, "messages": [message(key, mail) for key, mail in mails.items() if mail["thread"] == id]}
        case "POST", "messages", "send":
            return {"id": "1a0001", "threadId": body.get("threadId", "1a00"), "labelIds": ["SENT"]}
        case "POST", "messages", id, "modify" | "trash":
            return {"id": id, "threadId": mails[id]["thread"]}
        case "GET", "v1", "people:searchContacts":
            rows = csv.DictReader(CONTACTS.read_text().splitlines())
            return {"results": [person(row) for row in rows if query["query"] in row["Name"]]}
        case "GET", "calendar", *_:
            return {"kind": "calendar#events", "items": OFFICE["events"]}
        case "POST", "calendar", *_:
            return {"id": "new1", "htmlLink": "https://www.google.com/calendar/event?eid=bmV3MQ", **body}
        case "PATCH", "calendar", *_, id:
            return next(event | body for event in OFFICE["events"] if event["id"] == id)
        case "GET", "drive", "v3", "files":
            kind: Any = {"kind": "drive#file", "mimeType": "application/vnd.google-apps.document"}
            kind |= {"ownedByMe": True} if "ownedByMe" in query.get("fields", "") else {}
            files = [file for file in OFFICE["files"] if query["q"].split("'")[1].lower() in file["name"].lower()]
            return {"files": [{**kind, "id": file["id"], "name": file["name"]} for file in files]}
        case "GET", "drive", "v3", "files", id, "export":
            return next(file["text"] for file in OFFICE["files"] if file["id"] == id)
        case "POST", "drive", "v3", "files", _, "permissions":
            return {"kind": "drive#permission", "id": "0731", "type": body["type"], "role": body["role"]}
        case "GET", "api", "conversations.list":
            return {"ok": True, "channels": OFFICE["channels"]}
        case "GET", "api", "users.list":
            return {"ok": True, "members": OFFICE["members"]}
        case "POST", "api", "chat.postMessage":
            sent = {"type": "message", "text": body["text"], "ts": "1893488400.000100"}
            return {"ok": True, "channel": body["channel"], "ts": sent["ts"], "message": sent}
        case "GET", "user", "repos":
            return OFFICE["repos"]
        case "POST", "repos", owner, repo, "issues":
            return {"number": 13, "html_url": f"https://github.com/{owner}/{repo}/issues/13", **body}
        case "GET", "web":
            return OFFICE["pages"].get(query["url"], "Not found")
    raise LookupError(f"The mock has no {method} {path}")


class Services(HTTPServer):
    def __init__(self) -> None:
        super().__init__(("127.0.0.1", 0), Handler)
        self.record: list[tuple[str, str, Any]] = []  # the method, path and body or query of all that arrived


class Handler(BaseHTTPRequestHandler):
    server: Services

    def do_GET(self) -> None:
        url = urlsplit(self.path)
        query = dict(parse_qsl(url.query, keep_blank_values=True))
        body = json.loads(self.rfile.read(int(self.headers.get("Content-Length", 0))) or "null")
        self.server.record.append((self.command, url.path, body or query))
        result = answer(self.command, url.path, query, body)
        self.send_response_only(200)
        self.send_header("Content-Type", "text/plain" if isinstance(result, str) else "application/json")
        self.end_headers()
        self.wfile.write((result if isinstance(result, str) else json.dumps(result)).encode())

    do_POST = do_PATCH = do_GET
