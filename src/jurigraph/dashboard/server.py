"""The web application, and who may talk to it."""

import hmac
import ipaddress
import logging
import secrets
import threading
from contextlib import suppress
from importlib.resources import files
from urllib.parse import urlsplit

from flask import Flask, redirect, render_template, request, send_file
from jinja2 import ChoiceLoader, PackageLoader
from werkzeug.exceptions import HTTPException, RequestEntityTooLarge
from werkzeug.wrappers import Response

import jurigraph
from jurigraph.dashboard import cases, console, study, treaties
from jurigraph.dashboard.context import MAX_UPLOAD_BYTES, Site, link, site

_COOKIE = "jurigraph-token"
_SHORTEST_TOKEN = 16
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data: blob:; "
    "frame-ancestors 'none'; form-action 'self'; base-uri 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
}


def is_loopback(host: str) -> bool:
    with suppress(ValueError):
        return ipaddress.ip_address(host).is_loopback
    return host == "localhost"


def create_app(workspace: jurigraph.Workspace, token: str | None = None) -> Flask:
    """Without a token, only requests addressed to this machine's loopback are answered."""
    app = Flask(__name__)
    app.config.update(MAX_CONTENT_LENGTH=MAX_UPLOAD_BYTES, MAX_FORM_MEMORY_SIZE=MAX_UPLOAD_BYTES)
    app.extensions["jurigraph"] = Site(workspace)
    # The side-by-side rows are those of the printable report.
    app.jinja_loader = ChoiceLoader([PackageLoader("jurigraph.dashboard"), PackageLoader("jurigraph")])
    app.jinja_env.globals.update(link=link, explanations=jurigraph.KINDS)
    app.context_processor(lambda: {"contents": site().contents_or_none()})
    for module in (cases, study, treaties, console):
        app.register_blueprint(module.pages)

    @app.before_request
    def guard() -> Response | None:
        # A foreign Host is how another site would reach this one through its own DNS name.
        if not token and not is_loopback(urlsplit(f"//{request.host}").hostname or ""):
            return Response("This dashboard answers only on localhost.", 403)
        is_embedded = (
            request.headers.get("Sec-Fetch-Site") in ("cross-site", "same-site")
            and request.headers.get("Sec-Fetch-Dest") != "document"
        )
        if is_embedded or urlsplit(request.headers.get("Origin", request.host_url)).netloc != request.host:
            return Response("Requests from other sites are refused.", 403)
        if token:
            bearer = request.headers.get("Authorization", "").removeprefix("Bearer ")
            given = request.args.get("token") or bearer or request.cookies.get(_COOKIE, "")
            if not hmac.compare_digest(given.encode(), token.encode()):
                return Response("Open the address with its token, as `jurigraph serve` printed it.", 401)
            if "token" in request.args:
                onward = redirect("/")
                onward.set_cookie(_COOKIE, token, httponly=True, samesite="Lax")
                return onward
        return None

    @app.after_request
    def secure(response: Response) -> Response:
        response.headers.update(_HEADERS)
        return response

    @app.errorhandler(jurigraph.JurigraphError)
    @app.errorhandler(HTTPException)
    def explain(error: Exception) -> tuple[str | dict[str, str], int]:
        message, status = (
            (error.description or "", error.code or 500) if isinstance(error, HTTPException) else (str(error), 400)
        )
        if isinstance(error, RequestEntityTooLarge):
            message = f"Uploads are limited to {MAX_UPLOAD_BYTES >> 20} MB. Use the command line for larger files."
        return (
            {"error": message} if request.path.startswith("/chart/") else render_template("error.html", message=message)
        ), status

    @app.get("/plotly.js")
    def plotly() -> Response:
        return send_file(str(files("plotly") / "package_data/plotly.min.js"), max_age=86400)

    return app


def serve(workspace: jurigraph.Workspace, host: str = "127.0.0.1", port: int = 8050, token: str | None = None) -> None:
    """Serve until interrupted. Any address but loopback gets a token, if none is given."""
    import waitress

    token = token or (None if is_loopback(host) else secrets.token_urlsafe(24))
    if token and len(token) < _SHORTEST_TOKEN:
        raise jurigraph.JurigraphError(f"The token is too easy to guess. Make it {_SHORTEST_TOKEN} characters or more.")
    workspace.contents()
    app = create_app(workspace, token)
    try:
        server = waitress.create_server(
            app, host=host, port=port, threads=12, max_request_body_size=2 * MAX_UPLOAD_BYTES
        )
    except (OSError, ValueError) as error:
        raise jurigraph.JurigraphError(
            f"Cannot listen on {host}:{port} ({error}). Choose another --port or --host."
        ) from error
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)
    address = f"http://{f'[{host}]' if ':' in host else host}:{getattr(server, 'effective_port', port)}/"
    logging.getLogger("jurigraph").warning("The dashboard is at %s%s", address, f"?token={token}" if token else "")
    threading.Thread(target=_warm_up, args=(app, token), daemon=True).start()
    server.run()


def _warm_up(app: Flask, token: str | None) -> None:
    """The whole-corpus queries take seconds, once."""
    client = app.test_client()
    for path in ("/?q=court", *(f"/chart/{name}" for name in study.CHARTS), "/clauses"):
        client.get(path, headers={"Authorization": f"Bearer {token}"})
