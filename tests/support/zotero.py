"""A stand-in for Zotero 7 to 10 with Better BibTeX, on a loopback port, following their documentation."""

import json
import re
import socket
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

import pytest

USER = "users/0"
SERVER_ID = "stand-in"


class StandIn:
    """Tests set the attributes to shape the Zotero that they need."""

    def __init__(self):
        self.version = 10
        self.local_api = True
        self.better_bibtex = True
        self.is_jabref = False  # another program on Zotero's port
        self.approval = "always"  # how the user answers Zotero's dialog: "always", "once" or "deny"
        self.libraries = {USER: "Meine Bibliothek"}  # The name depends on Zotero's language.
        self.read_only = set()
        self.collections = {}
        self.items = {}
        self.selected = []  # keys of items
        self.selected_collection = None
        self.requests = []  # method and path
        self.before_request = lambda method, path: None
        self.api_keys = {}  # whether each is remembered
        self._sessions = {}
        self._http = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._http.stand_in = self
        self.url = f"http://127.0.0.1:{self._http.server_port}"
        threading.Thread(target=self._http.serve_forever, args=(0.01,), daemon=True).start()

    def stop(self):
        """Quit Zotero. The port stays ours, and refuses connections."""
        self._http.shutdown()
        address = self._http.server_address
        self._http.server_close()
        self._http.socket = socket.socket()
        self._http.socket.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        self._http.socket.bind(address)

    def close(self):
        self._http.shutdown()
        self._http.server_close()

    def add_group(self, name):
        address = f"groups/{4700 + len(self.libraries)}"
        self.libraries[address] = name
        return address

    def add_collection(self, name, parent=False, library=USER):
        key = f"C{len(self.collections):07}"
        self.collections[key] = {"key": key, "name": name, "parentCollection": parent, "library": library}
        return key

    def add_item(self, title, **fields):
        key = f"I{len(self.items):07}"
        usual = {"itemType": "journalArticle", "creators": [], "tags": [], "collections": [], "library": USER}
        self.items[key] = usual | fields | {"key": key, "title": title, "version": 1}
        return key

    def library_id(self, address):
        return 1 + list(self.libraries).index(address)

    def answer(self, method, path, query, headers, body):
        """A status, a body and perhaps headers."""
        if self.is_jabref:
            return (200, ["library.bib"]) if path == "/libraries" else (404, "Not Found")
        if path.startswith("/api/"):
            return self._api(method, path.removeprefix("/api/"), query, headers, body)
        endpoints = {
            "/connector/ping": lambda _: (200, "Zotero is running"),
            "/connector/getSelectedCollection": self._selection,
            "/connector/saveItems": self._save,
            "/connector/updateSession": self._move,
            "/better-bibtex/json-rpc": self.better_bibtex and self._call,
        }
        return endpoints[path](body) if endpoints.get(path) else (404, "No endpoint found")

    def _api(self, method, path, query, headers, body):
        if not self.local_api:
            return 403, "Local API is not enabled"
        if headers.get("Zotero-API-Version", "3") != "3" or (method != "GET" and self.version < 10):
            return 501, "Not implemented"
        if method == "GET":
            return self._read(path, query) if path else (200, "Nothing to see here.")
        if headers.get("Zotero-Server-ID") != SERVER_ID:
            return 412 if "Zotero-Server-ID" in headers else 428, "Wrong server"
        return self._authorize(body) if path == "local/authorize" else self._patch(path, headers, body)

    def _read(self, path, query):
        library, rest = re.fullmatch(r"(\w+/\d+)/(.*)", path).groups()
        items = [item for item in self.items.values() if item["library"] == library]
        top = [item for item in items if not item.get("deleted") and not item.get("parentItem")]
        if rest == "groups":
            found = [
                {"id": int(key[7:]), "name": name} for key, name in self.libraries.items() if key != USER
            ]
        elif rest == "collections":
            found = [each for each in self.collections.values() if each["library"] == library]
        elif match := re.fullmatch(r"(?:collections/(\w+)/)?items/top", rest):
            found = [item for item in top if not match[1] or match[1] in item["collections"]]
        else:
            item = next((item for item in items if rest == f"items/{item['key']}"), None)
            return (200, self.public(item)) if item else (404, "Not found")
        page = found[int(query.get("start", 0)) :][: int(query.get("limit", len(found)))]
        return 200, [self.public(each) for each in page], {"Total-Results": len(found)}

    def public(self, data):
        hidden = {"library", "retracted"} | ({"citationKey"} if self.version < 8 else set())
        return {"data": {name: value for name, value in data.items() if name not in hidden}}

    def _authorize(self, body):
        if self.approval == "deny" or not body["appName"]:
            return 403, {"denied": True}
        key = f"key{len(self.requests)}"
        self.api_keys[key] = self.approval == "always"
        return 200, {"key": key, "remember": self.api_keys[key]}

    def _patch(self, path, headers, body):
        key = headers.get("Zotero-API-Key")
        if key not in self.api_keys:
            return 401, "Invalid key"
        if not self.api_keys[key]:
            del self.api_keys[key]
        item = self.items[path.rpartition("/")[2]]
        if item["library"] in self.read_only:
            return 403, "Write access denied"
        if int(headers["If-Unmodified-Since-Version"]) < item["version"]:
            return 412, "Item has been modified since specified version"
        item.update(body, version=item["version"] + 1)
        return 204, ""

    def _targets(self, library, parent=False, level=1):
        for number, each in enumerate(self.collections.values()):
            if (each["library"], each["parentCollection"]) == (library, parent) and not each.get("deleted"):
                yield {"id": f"C{number}", "name": each["name"], "level": level}
                yield from self._targets(library, each["key"], level + 1)

    def _selection(self, _):
        targets = []
        for library, name in self.libraries.items():
            if library not in self.read_only:
                targets += [{"id": f"L{self.library_id(library)}", "name": name, "level": 0}]
                targets += self._targets(library)
        chosen = self.collections.get(
            self.selected_collection, {"name": self.libraries[USER], "library": USER}
        )
        library = chosen["library"]
        facts = {"libraryID": self.library_id(library), "editable": library not in self.read_only}
        return 200, facts | {"name": chosen["name"], "targets": targets}

    def _save(self, body):
        if body["sessionID"] in self._sessions:
            return 409, {"error": "SESSION_EXISTS"}
        chosen = self.collections.get(self.selected_collection)
        is_open = chosen and chosen["library"] not in self.read_only
        place = {"library": chosen["library"], "collections": [chosen["key"]]} if is_open else {}
        self._sessions[body["sessionID"]] = [self.add_item(**item, **place) for item in body["items"]]
        return 201, ""

    def _move(self, body):
        number = int(body["target"][1:])
        if body["target"].startswith("C"):
            chosen = list(self.collections.values())[number]
            place = {"library": chosen["library"], "collections": [chosen["key"]]}
        else:
            place = {"library": list(self.libraries)[number - 1], "collections": []}
        for key in self._sessions[body["sessionID"]]:
            self.items[key].update(place)
        return 200, {}

    def _call(self, request):
        methods = {
            "item.citationkey": self._citation_keys,
            "item.export": self._export,
            "user.groups": lambda: [
                {"id": self.library_id(key), "name": name} for key, name in self.libraries.items()
            ],
        }
        return 200, {
            "jsonrpc": "2.0",
            "id": request["id"],
            "result": methods[request["method"]](*request["params"]),
        }

    def _citation_keys(self, keys):
        if keys == "selected":
            owners = {key: self.items[key].get("parentItem", key) for key in self.selected}
            return {key: self.items[owner].get("citationKey") for key, owner in owners.items()}
        known = {f"{self.library_id(item['library'])}:{key}": item for key, item in self.items.items()}
        return {key: known.get(key if ":" in key else f"1:{key}", {}).get("citationKey") for key in keys}

    def _export(self, keys, translator, library):
        items = [item for item in self.items.values() if self.library_id(item["library"]) == library]
        return json.dumps(
            [
                {"id": item["citationKey"], "title": item["title"], "DOI": item.get("DOI", "")}
                for item in items
                if item.get("citationKey") in keys and translator == "Better CSL JSON"
            ]
        )


class _Handler(BaseHTTPRequestHandler):
    def respond(self):
        zotero, address = self.server.stand_in, urlsplit(self.path)
        body = json.loads(self.rfile.read(int(self.headers.get("Content-Length", 0))) or "null")
        from_a_page = "Origin" in self.headers or self.headers.get("User-Agent", "").startswith("Mozilla/")
        if from_a_page and not {"Zotero-Allowed-Request", "X-Zotero-Connector-API-Version"} & {*self.headers}:
            return
        zotero.requests.append((self.command, address.path))
        zotero.before_request(self.command, address.path)
        query = dict(parse_qsl(address.query))
        status, content, *more = zotero.answer(self.command, address.path, query, self.headers, body)
        data = (content if isinstance(content, str) else json.dumps(content)).encode()
        headers = {"Content-Length": len(data), **(more[0] if more else {})}
        if not zotero.is_jabref:
            headers["X-Zotero-Version"] = f"{zotero.version}.0"
        if zotero.version >= 10 and address.path.startswith("/api/"):
            headers["Zotero-Server-ID"] = SERVER_ID
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(data)

    do_GET = do_POST = do_PATCH = respond  # noqa: N815

    def log_message(self, *_):
        pass


@pytest.fixture
def zotero_server(monkeypatch, tmp_path):
    """A running stand-in, with the real Zotero's address and folders out of reach."""
    server = StandIn()
    monkeypatch.setenv("SIDECITE_ZOTERO_URL", server.url)
    for name in ("HOME", "USERPROFILE", "APPDATA"):
        monkeypatch.setenv(name, str(tmp_path / "user"))
    yield server
    server.close()
